import { fileURLToPath } from "node:url";
import type { ExecaMethod } from "execa";
import * as z from "zod";
import type { Fixture } from "./fixture.js";
import { DUMMY_KEY, type Host, isWebTool, shownText } from "./host.js";
import { useBothServers } from "./scenario.js";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

const requestSchema = z.object({
  messages: z.array(
    z.object({ role: z.string(), content: z.string().or(z.array(z.looseObject({ type: z.string() }))) }),
  ),
});

/** The newest tool result or, when the host has spoken since, what it said. */
function lastResult(request: unknown): string {
  const { messages } = requestSchema.parse(request);
  const news = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const blocks = news.flatMap(({ content }) => (Array.isArray(content) ? content : [{ type: "text", text: content }]));
  const result = blocks.findLast(({ type }) => type === "tool_result");
  return shownText(result ? result.content : blocks);
}

export const modelVariables = (url: string) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: DUMMY_KEY });

export async function addServers(run: ExecaMethod): Promise<void> {
  await run`claude mcp add --scope user deepseek -- deepseek-repo-mcp`;
  await run`claude mcp add --scope user deepseek-search -- deepseek-search-mcp`;
}

interface SetUp {
  name: string;
  /** What the host puts before the names of each server's tools. */
  prefixes: { repo: string; web: string };
  /** Returns the variables to start the host with. */
  install(run: ExecaMethod, env: Fixture["env"]): Promise<Record<string, string>>;
}

const claudeCode = ({ name, prefixes, install }: SetUp): Host => ({
  name,
  path: "/v1/messages",
  scenario: useBothServers,
  lastResult,
  events(call, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const tool = call && `${isWebTool(call) ? prefixes.web : prefixes.repo}__${call.tool}`;
    const use = call?.input
      ? { name: tool, input: call.input }
      : { name: "ToolSearch", input: { query: `select:${tool}` } };
    const content_block = call ? { type: "tool_use", id, name: use.name, input: {} } : { type: "text", text: "" };
    const delta = call
      ? { type: "input_json_delta", partial_json: JSON.stringify(use.input) }
      : { type: "text_delta", text: "Done." };
    return [
      { type: "message_start", message: { id, type: "message", role: "assistant", model: "mock", content: [], usage } },
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
  async run({ run, fixture, modelUrl }) {
    const env = { ...(await install(run, fixture.env)), ...modelVariables(modelUrl) };
    await run({ env })`claude -p go --allowedTools ${prefixes.repo} ${prefixes.web}`;
  },
});

export const CLAUDE_CODE = claudeCode({
  name: "claude-code",
  prefixes: { repo: "mcp__deepseek", web: "mcp__deepseek-search" },
  async install(run, env) {
    await addServers(run);
    return env;
  },
});

const withPlugin = (name: string, keyIn: "plugin" | "environment") =>
  claudeCode({
    name,
    prefixes: { repo: "mcp__plugin_understudy_repo", web: "mcp__plugin_understudy_web" },
    async install(run, env) {
      const { DEEPSEEK_API_KEY, ...withoutKey } = env;
      const config = keyIn === "plugin" ? ["--config", `api_key=${DEEPSEEK_API_KEY}`] : [];
      await run({ cwd: CHECKOUT })`claude plugin validate --strict .`;
      await run({ cwd: CHECKOUT })`claude plugin validate --strict plugin`;
      await run({ cwd: CHECKOUT })`claude plugin marketplace add ./`;
      await run`claude plugin install understudy@understudy ${config}`;
      return keyIn === "plugin" ? withoutKey : env;
    },
  });

export const CLAUDE_CODE_PLUGINS = [
  withPlugin("claude-code-plugin", "plugin"),
  withPlugin("claude-code-plugin-key-in-environment", "environment"),
];
