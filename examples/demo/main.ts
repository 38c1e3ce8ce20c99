import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, stripVTControlCharacters } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startSimulator } from "@understudy/deepseek-sim";
import * as z from "zod";
import { createProject, REQUEST, SCRIPT } from "./project.js";

const SERVER = fileURLToPath(new URL("../../apps/repo-worker/dist/main.js", import.meta.url));
const WAIT_SECONDS = 1000;

const { live } = parseArgs({ options: { live: { type: "boolean" } } }).values;
const say = (text: string) => console.log(stripVTControlCharacters(text));
const folder = mkdtempSync(join(tmpdir(), "understudy-demo-"));
const simulator = live ? undefined : await startSimulator({ script: SCRIPT });
const client = new Client({ name: "demo", version: "1.0.0" });

/** A simulated run takes nothing from the user's own settings, so it cannot reach the real API. */
function modelSettings(): Record<string, string> {
  if (!simulator) return z.record(z.string(), z.string()).parse({ ...process.env });
  const config = join(folder, "config.json");
  writeFileSync(config, JSON.stringify({ base_url: simulator.url }));
  return { DEEPSEEK_API_KEY: simulator.apiKey, DEEPSEEK_MCP_CONFIG: config };
}

try {
  say(
    live ? "Model: the real DeepSeek API." : "Model: a scripted simulator, not DeepSeek. Add --live for the real API.",
  );
  const workspace = join(folder, "basket");
  await createProject(workspace);
  const env = { ...modelSettings(), DEEPSEEK_MCP_WORKSPACE: workspace, DEEPSEEK_MCP_STATE_DIR: join(folder, "state") };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [SERVER], env, stderr: "ignore" }));

  say(`\nThe host calls delegate_to_deepseek:\n${JSON.stringify(REQUEST)}\n\nProgress:`);
  const reply = await client.callTool(
    { name: "delegate_to_deepseek", arguments: { ...REQUEST, wait_seconds: WAIT_SECONDS } },
    { onprogress: ({ message }) => say(`  ${message}`), resetTimeoutOnProgress: true },
  );
  const shown = z.looseObject({ status: z.string(), job_id: z.string().optional(), diff: z.string().optional() });
  const { diff, ...result } = shown.parse(reply.structuredContent);
  const fields = Object.entries(result).map(([name, value]) => `  ${name}: ${JSON.stringify(value)}`);
  say(`\nResult (${JSON.stringify(reply.structuredContent).length} characters with the diff):\n${fields.join("\n")}`);
  if (diff) say(`\n${diff}`);
  if (result.job_id) {
    const undo = { job_id: result.job_id, action: "undo" };
    const { structuredContent } = await client.callTool({ name: "deepseek_job_action", arguments: undo });
    say(`The host calls deepseek_job_action:\n${JSON.stringify(undo)}\n${JSON.stringify(structuredContent)}`);
  }
  process.exitCode = result.status === "completed" ? 0 : 1;
} finally {
  await client.close();
  await simulator?.close();
  rmSync(folder, { recursive: true, force: true });
}
