// Fetches landstrip's binary for this platform when the lockfile does not list it. Run it after `pnpm install`.
// It writes only inside node_modules, and never fails: without the binary, the server says why Run is withheld.
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const WRAPPER = "@landstrip/landstrip";

function hasBinary() {
  try {
    return Boolean(require(WRAPPER).binaryPath());
  } catch {
    return false;
  }
}

function fetchBinary() {
  const name = require(WRAPPER).packageName();
  const wrapper = dirname(dirname(require.resolve(WRAPPER)));
  const version = JSON.parse(readFileSync(join(wrapper, "package.json"), "utf8")).optionalDependencies[name];
  // Beside the wrapper is where it looks first, and where pnpm would have put it.
  const target = join(dirname(wrapper), basename(name));
  const staging = mkdtempSync(`${target}-staging-`);
  try {
    writeFileSync(join(staging, "package.json"), JSON.stringify({ dependencies: { [name]: version } }));
    execSync("npm install --prefix . --global=false --ignore-scripts --no-package-lock --no-audit --no-fund", {
      cwd: staging,
      stdio: "pipe",
      timeout: 120_000,
    });
    rmSync(target, { recursive: true, force: true });
    renameSync(join(staging, "node_modules", name), target);
    console.error(`Installed ${name}@${version}.`);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

try {
  if (!hasBinary()) fetchBinary();
} catch (error) {
  console.error(
    `landstrip's binary could not be installed, so only bubblewrap can confine commands.\n${error.message}`,
  );
}
