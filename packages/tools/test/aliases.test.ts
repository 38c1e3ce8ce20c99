import { callTool, runLoop } from "@understudy/agent-loop";
import { expect, test } from "vitest";
import { createTools, TOOL_NAMES } from "../src/index.js";
import { workspaceWith } from "./workspace-fixture.js";

/** The real definitions, each answering with the input that it was given. */
async function echoingTools() {
  const { workspace } = await workspaceWith();
  return createTools({ ...workspace, commands: { label: (text) => text } }, TOOL_NAMES).map((tool) => ({
    ...tool,
    execute: async (data) => ({ text: "ok", data }),
  }));
}

test.each([
  ["Read", { path: "a", start_line: 5, end_line: 9 }, { file_path: "a", offset: 5, limit: 5 }],
  ["Read", { end_line: "9", startLine: "5", filePath: "a" }, { file_path: "a", offset: 5, limit: 5 }],
  ["Read", { path: "a", view_range: [3, -1] }, { file_path: "a", offset: 3 }],
  ["Move", { source: "a", destination: "b" }, { from: "a", to: "b" }],
  ["Run", { cmd: "ls", cwd: "src", timeoutMs: 1500 }, { command: "ls", workdir: "src", timeout_seconds: 2 }],
  ["Run", { command: "ls", timeout: 60, description: "List" }, { command: "ls", timeout_seconds: 60 }],
  ["Run", { command: "ls", timeout: 120000, run_in_background: false }, { command: "ls", timeout_seconds: 120 }],
  ["Edit", { path: "a", old_str: "x", new_str: "" }, { file_path: "a", old_string: "x", new_string: "" }],
  ["Write", { path: "a", file_text: '["x"]' }, { file_path: "a", content: '["x"]' }],
  ["Write", { file_path: "a", content: 5 }, undefined],
  ["Grep", { query: "x", glob: "*.ts", directory: "src" }, { pattern: "x", include: "*.ts", path: "src" }],
  ["Glob", { glob: "*.ts" }, { pattern: "*.ts" }],
  ["Delete", { path: "a" }, { file_path: "a" }],
])("%s reads %j as %j", async (name, given, expected) => {
  const tool = (await echoingTools()).find((each) => each.name === name);
  expect((await callTool(tool, given)).data).toEqual(expected);
});

test.each([
  ["read_file", { path: "a" }, "Read"],
  ["str_replace_based_edit_tool", { command: "view", path: "a" }, "Read"],
  ["str_replace_editor", { command: "create", path: "a", file_text: "" }, "Write"],
  ["str_replace_editor", { command: "str_replace", path: "a", old_str: "x", new_str: "" }, "Edit"],
  ["MultiEdit", { file_path: "a", edits: [{ old_string: "x", new_string: "" }] }, "Edit"],
  ["Bash", { command: "ls" }, "Run"],
  ["rg", { pattern: "x" }, "Grep"],
])("%s %j runs as %s", async (name, input, expected) => {
  const message = { role: "assistant", text: "", calls: [{ id: "c", name, arguments: JSON.stringify(input) }] };
  const started = [];
  await runLoop({
    model: { complete: async () => ({ ok: true, message, cutOff: false, usage: [] }) },
    tools: await echoingTools(),
    messages: [{ role: "user", text: "Go." }],
    budgets: { max_turns: 2 },
    onEvent: (event) => event.type === "tool_started" && started.push(event.name),
  });
  expect(started).toEqual([expected]);
});
