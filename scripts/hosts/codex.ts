import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { DUMMY_KEY, type Host, isWebTool, shownText } from "./host.js";
import { type Call, useBothServers } from "./scenario.js";

const requestSchema = z.object({ input: z.array(z.looseObject({ type: z.string().optional() })) });

/** The manual's own entries, also passing on the variables that point the servers at the simulator. */
function serverEntries(variables: string[]): string {
  const manual = readFileSync(new URL("../../docs/install.md", import.meta.url), "utf8");
  const entries = /^```toml\n(.*?)^```$/ms.exec(manual)?.[1];
  assert.ok(entries, "docs/install.md has no TOML block.");
  return entries.replaceAll('["DEEPSEEK_API_KEY"]', JSON.stringify(variables));
}

function outputItem(call: Call | undefined, call_id: string) {
  if (!call) return { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  if (!call.input) return { type: "tool_search_call", call_id, execution: "client", arguments: { query: call.tool } };
  const namespace = isWebTool(call) ? "mcp__deepseek_search" : "mcp__deepseek";
  return { type: "function_call", call_id, namespace, name: call.tool, arguments: JSON.stringify(call.input) };
}

export const CODEX: Host = {
  name: "codex",
  path: "/v1/responses",
  scenario: useBothServers,
  lastResult(request) {
    const result = requestSchema.parse(request).input.findLast(({ type }) => type?.endsWith("_output"));
    return shownText(result?.output ?? result?.tools);
  },
  events(call, id) {
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item: outputItem(call, id) },
      { type: "response.completed", response: { id } },
    ];
  },
  async run({ run, fixture, modelUrl }) {
    const config = `model = "gpt-5.5"
model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "${modelUrl}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

${serverEntries(Object.keys(fixture.env))}`;
    mkdirSync(join(fixture.home, ".codex"));
    writeFileSync(join(fixture.home, ".codex", "config.toml"), config);
    await run({ env: { ...fixture.env, MOCK_KEY: DUMMY_KEY } })`codex exec go`;
  },
};
