import { mkdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { call } from "../../harness/model.js";
import { run } from "../../harness/processes.js";
import { SUM, TEST_COMMAND } from "../../harness/repository.js";
import type { Stage } from "../../harness/stage.js";
import { type Agent, SUM_FOUND, TEST_PASSED } from "./agent.js";

const MODEL = "deepseek-flash";
const NODE = `node-${process.platform}-${process.arch}`;
export const PEERS = {
  pi: { name: "@earendil-works/pi-coding-agent", version: "1.11.0" },
  Reasonix: { name: "reasonix", version: "1.38.11" },
};

/** Installs into the user's cache folder, without running install scripts. pi needs a newer Node than we do. */
export async function installPeers(): Promise<string> {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "understudy-bench-peers");
  const peers = Object.values(PEERS).map(({ name, version }) => [name, version]);
  await save(
    join(folder, "package.json"),
    JSON.stringify({ dependencies: Object.fromEntries([...peers, [NODE, "24.24.0"]]) }),
  );
  // pnpm hands our `engineStrict` on to its scripts, but the peers run on the Node that is installed beside them.
  const flags = ["--engine-strict=false", "--ignore-scripts", "--no-audit", "--no-fund"];
  const { failed, stderr, shortMessage } = await execa("npm", ["install", "--prefix", folder, ...flags], {
    cwd: folder,
    reject: false,
  });
  if (failed) throw new Error(`The peers could not be installed into ${folder}.\n${stderr || shortMessage}`);
  return join(folder, "node_modules");
}

export const peersNode = (modules: string) => join(modules, NODE, "bin", "node");

async function save(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

const SHELL_STEPS = {
  grep: call("bash", { command: "grep -rn --exclude-dir=.git 'const sum' ." }, SUM_FOUND),
  test: call("bash", { command: TEST_COMMAND.join(" ") }, TEST_PASSED),
  finish: { text: "Done." },
};

export async function peerAgents(stage: Stage, root: string, modules: string, env: { PATH?: string }) {
  const { url, apiKey } = stage.simulator;
  const deepseek = { baseUrl: url, api: "openai-completions", apiKey, models: [{ id: MODEL, reasoning: true }] };
  await save(join(stage.home, ".pi/agent/models.json"), JSON.stringify({ providers: { deepseek } }));
  const reasonixHome = join(stage.home, ".reasonix");
  await save(join(reasonixHome, ".env"), `DEEPSEEK_API_KEY=${apiKey}\n`);
  await save(
    join(reasonixHome, "config.toml"),
    `default_model = "simulated"
[[providers]]
name = "simulated"
kind = "openai"
base_url = "${url}"
model = "${MODEL}"
api_key_env = "DEEPSEEK_API_KEY"
reasoning_protocol = "deepseek"
`,
  );
  const settings = {
    ...env,
    PI_OFFLINE: "1",
    PI_TELEMETRY: "0",
    REASONIX_HOME: reasonixHome,
    REASONIX_TELEMETRY: "off",
  };
  const command =
    (...argv: string[]): Agent["perform"] =>
    ({ objective }, prefix) =>
      run(stage.launch([...prefix, ...argv, objective], root, settings));

  const pi: Agent = {
    dialect: {
      ...SHELL_STEPS,
      read: (path, yields) => call("read", { path }, yields),
      edit: call("edit", { path: SUM.path, edits: [{ oldText: SUM.broken, newText: SUM.fixed }] }),
    },
    perform: command(peersNode(modules), join(modules, ".bin/pi"), "-p", "--provider", "deepseek", "--model", MODEL),
  };
  const Reasonix: Agent = {
    dialect: {
      ...SHELL_STEPS,
      read: (path, yields) => call("read_file", { path }, yields),
      edit: call("edit_file", { path: SUM.path, old_string: SUM.broken, new_string: SUM.fixed }),
    },
    // The binary itself: its npm launcher would add a start of Node.
    perform: command(join(modules, `@reasonix/cli-${process.platform}-${process.arch}/bin/reasonix`), "run", "-p"),
  };
  return { pi, Reasonix };
}
