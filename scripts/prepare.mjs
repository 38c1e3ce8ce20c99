// Runs after every install. npm runs it to build the servers when it installs this repository, from a git URL or a
// clone. npm cannot read the workspace's `catalog:` ranges, so it hands over to pnpm, which comes back here.
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";

const STARTED = "UNDERSTUDY_PREPARING";
/** How to reach the registry. npm's other settings (global, prefix, package, omit) describe the outer install. */
const KEPT_SETTING = /registry|proxy|_ca$|cafile|cert|ssl|auth|cache|store|offline|(user|global)config/i;

function buildServers() {
  const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name) || KEPT_SETTING.test(name));
  execSync(`npx --yes ${packageManager} run bootstrap`, {
    // Under npx, standard output already belongs to the MCP host.
    stdio: ["ignore", 2, 2],
    env: {
      ...Object.fromEntries(inherited),
      [STARTED]: "1",
      TURBO_TELEMETRY_DISABLED: "1",
      npm_config_confirm_modules_purge: "false",
    },
  });
}

if (!process.env[STARTED] && !process.env.npm_config_user_agent?.startsWith("pnpm/")) buildServers();
