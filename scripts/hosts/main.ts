// Runs the real Claude Code and Codex against both built servers, with a mock in place of their model.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { execa } from "execa";

const HOSTS = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.4"];
const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const NO_NETWORK = ["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"];

const { values } = parseArgs({ options: { keep: { type: "string" } } });
if ((await execa({ reject: false })`bwrap ${NO_NETWORK} true`).failed) {
  console.error("This test needs Linux and a working bubblewrap, to cut the hosts off from the network.");
  process.exit(1);
}

const folder = mkdtempSync(join(tmpdir(), "understudy-hosts-"));
const kept = resolve(values.keep ?? folder);
try {
  console.log(`Installing ${HOSTS.join(" and ")} (about 700 MB).`);
  mkdirSync(kept, { recursive: true });
  // Claude Code links its binary in an install script, which npm 12 runs only when it is allowed by name.
  writeFileSync(join(kept, "package.json"), JSON.stringify({ allowScripts: { "@anthropic-ai/claude-code": true } }));
  await execa`npm install --prefix ${kept} --engine-strict=false --prefer-offline --no-audit --no-fund ${HOSTS}`;

  const bins = join(folder, "bin");
  const manifest: { bin: Record<string, string> } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
  mkdirSync(bins);
  for (const [name, file] of Object.entries(manifest.bin)) symlinkSync(join(CHECKOUT, file), join(bins, name));

  const PATH = [bins, join(kept, "node_modules", ".bin"), process.env.PATH].join(delimiter);
  const offline = execa({ cwd: CHECKOUT, env: { PATH }, extendEnv: false, stdio: "inherit", reject: false });
  const node = [process.execPath, "--import=tsx", "--conditions=understudy-source"];
  const { failed } = await offline`bwrap ${NO_NETWORK} ${node} scripts/hosts/offline.ts ${folder} ${kept}`;
  process.exitCode = failed ? 1 : 0;
  console.log(
    values.keep
      ? `What each host last sent its model is in ${join(kept, "<host>.json")}.`
      : "Add --keep <folder> to keep the hosts, and what each sent its model.",
  );
} finally {
  rmSync(folder, { recursive: true, force: true });
}
