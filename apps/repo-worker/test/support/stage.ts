import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { startSimulator } from "@understudy/deepseek-sim";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { folderAt, SUM_PROJECT, temporaryFolder } from "./project.js";

export const BUNDLE = fileURLToPath(new URL("../../dist/main.js", import.meta.url));

const objectiveOf = ({ messages }) =>
  messages.flatMap(({ role, content }) => (role === "user" && /^Objective: (.*)$/m.exec(content)?.[1]) || []).at(-1);

async function connect(launch, { sdk = "v2", name = "test-host" }) {
  const info = { name, version: "1.0.0" };
  const client = sdk === "v1" ? new ClientV1(info) : new Client(info, { versionNegotiation: { mode: "auto" } });
  const transport = new (sdk === "v1" ? TransportV1 : StdioClientTransport)({ ...launch, stderr: "pipe" });
  let log = "";
  transport.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const raw = (name, input = {}, options = {}) => {
    const [params, waiting] = [
      { name, arguments: input },
      { timeout: 110_000, ...options },
    ];
    return sdk === "v1" ? client.callTool(params, undefined, waiting) : client.callTool(params, waiting);
  };
  const tool = (name) => async (input, options) => {
    const reply = await raw(name, input, options);
    const value = JSON.parse(reply.content[0].text);
    if (!reply.isError) expect(reply.structuredContent).toEqual(value);
    return value;
  };
  return {
    client,
    pid: transport.pid,
    log: () => log,
    raw,
    delegate: tool("delegate_to_deepseek"),
    job: tool("deepseek_job"),
    act: (job_id, action, rest = {}) => tool("deepseek_job_action")({ job_id, action, ...rest }),
    health: tool("deepseek_health"),
  };
}

/** A project, a state folder, an empty home and a simulator, from which servers and commands can be started. */
export async function setStage({ files = SUM_PROJECT, git = true, env = {}, config, simulator = {} } = {}) {
  const base = temporaryFolder();
  const repo = folderAt(join(base, "repo"));
  const home = folderAt(join(base, "home"));
  repo.write(files);
  if (git) repo.commit();

  // The last step of a script repeats, as an obstinate model would.
  const scripts = new Map();
  const sim = await startSimulator({
    ...simulator,
    script(request) {
      const steps = scripts.get(objectiveOf(request.body)) ?? scripts.get(undefined);
      const step = steps.length > 1 ? steps.shift() : steps[0];
      return typeof step === "function" ? step(request) : step;
    },
  });
  onTestFinished(() => sim.close());
  if (config) writeFileSync(join(base, "config.json"), JSON.stringify(config));
  const stateDir = join(base, "state");
  const environment = (more = {}) => {
    const all = {
      PATH: process.env.PATH,
      HOME: home.root,
      DEEPSEEK_API_KEY: sim.apiKey,
      DEEPSEEK_MCP_BASE_URL: sim.url,
      DEEPSEEK_MCP_STATE_DIR: stateDir,
      DEEPSEEK_MCP_RETRY_BASE_DELAY: "0.01",
      DEEPSEEK_MCP_CONFIG: config && join(base, "config.json"),
      ...env,
      ...more,
    };
    return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  };
  const chats = () => sim.requests.filter(({ path }) => path.endsWith("/chat/completions"));
  return {
    base,
    repo,
    home,
    sim,
    stateDir,
    environment,
    chats,
    /** The text of the last message of the n-th request: what the worker was just told. */
    told: (index) => chats().at(index).body.messages.at(-1).content,
    script: (steps, objective?) => scripts.set(objective, [...steps]),
    start: ({ env: more, cwd = repo.root, ...client } = {}) =>
      connect({ command: process.execPath, args: [BUNDLE], cwd, env: environment(more) }, client),
    cli: (args, { env: more, ...options } = {}) =>
      execa(process.execPath, [BUNDLE, ...args], {
        cwd: repo.root,
        env: environment(more),
        extendEnv: false,
        reject: false,
        ...options,
      }),
  };
}

/** A stage with its script set and one server running. */
export async function serve(steps, { sdk, name, ...options } = {}) {
  const stage = await setStage(options);
  stage.script(steps);
  return { ...stage, ...(await stage.start({ sdk, name })) };
}

export function everythingUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");
}
