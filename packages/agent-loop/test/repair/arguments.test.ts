import { expect, test } from "vitest";
import * as z from "zod";
import { callTool } from "../../src/index.js";
import { makeTool } from "../scripted.js";

const done = { status: "completed", summary: "s" };
const edit = { file_path: "a", old_string: "x", new_string: "" };

test.each([
  ["Read", { file_path: "a", offset: null, limit: "" }, { file_path: "a" }],
  ["Read", { file_path: "a", offset: {}, limit: [] }, { file_path: "a" }],
  ["Read", { file_path: "a", offset: "10", limit: " 5" }, { file_path: "a", offset: 10, limit: 5 }],
  ["Read", { file_path: null, path: "a" }, { file_path: "a" }],
  ["Read", { file_path: ["a"] }, { file_path: "a" }],
  ["Read", { file_path: "docs/[notes.md](http://notes.md)" }, { file_path: "docs/notes.md" }],
  ["Read", { file_path: "app/[id](group)/page.tsx" }, { file_path: "app/[id](group)/page.tsx" }],
  ["Read", { arguments: { file_path: "a" } }, { file_path: "a" }],
  ["Read", { name: "Read", input: '{"file_path":"a"}' }, { file_path: "a" }],
  ["Read", JSON.stringify('{"file_path":"a"}'), { file_path: "a" }],
  ["Read", String.raw`{"file_path":"C:\Users\new\b.ts"}`, { file_path: String.raw`C:\Users\new\b.ts` }],
  ["Read", "```json\n{file_path: 'a', limit: None,}\n```", { file_path: "a" }],
  ["Read", '{"file_path":"a"}}', { file_path: "a" }],
  ["Grep", { pattern: "x", glob: "*.ts" }, { pattern: "x", include: "*.ts" }],
  ["Grep", { query: 404, directory: "src" }, { pattern: "404", path: "src" }],
  ["Edit", { ...edit, replaceAll: true }, { ...edit, replace_all: true }],
  ["Edit", { ...edit, replace_all: "False" }, { ...edit, replace_all: false }],
  ["Edit", { path: "a", old_str: "x", new_str: "" }, edit],
  ["Edit", { ...edit, path: "a", explanation: "why" }, edit],
  ["Write", { path: "a", file_text: '["null"]' }, { file_path: "a", content: '["null"]' }],
  ["Write", '{"file_path":"a","content":"1,}\n\t“2” // 3",}', { file_path: "a", content: "1,}\n\t“2” // 3" }],
  ["Run", { command: '["npm","test"]' }, { command: ["npm", "test"] }],
  [
    "Run",
    { command: "ls", timeoutMs: 2000, description: "List", background: false },
    { command: "ls", timeout_seconds: 2 },
  ],
  ["Run", { command: ["sleep", 1] }, { command: ["sleep", "1"] }],
  ["Finish", { ...done, status: "Completed", unresolved: '["a","b"]' }, { ...done, unresolved: ["a", "b"] }],
  ["Finish", { ...done, unresolved: "[a] one thing" }, { ...done, unresolved: ["[a] one thing"] }],
  ["Finish", { ...done, unresolved: "null", analysis: "" }, done],
  ["Finish", { ...done, analysis: '{"findings":"f","root_cause":null}' }, { ...done, analysis: { findings: ["f"] } }],
  ["Finish", { ...done, analysis: { rootCause: "c" } }, { ...done, analysis: { root_cause: "c" } }],
])("%s repairs %j", async (name, given, expected) => {
  const result = await callTool(makeTool(name), given);
  expect(result.error).toBeUndefined();
  expect(result.data).toEqual(expected);
});

test.each(
  [
    ["Write", '{"file_path":"a","content":"hal', "cut_off"],
    ["Write", '{"file_path":"a","content":"half"', "cut_off"],
    ["Write", JSON.stringify('{"file_path":"a","content":"hal'), "cut_off"],
    ["Write", '{"file_path":"a","content":"say "hi" there"}', "invalid_json"],
    ["Write", '{"file_path":"a","content":"a" + "b"}', "invalid_json"],
    ["Write", '{"file_path":"a","content":hello}', "invalid_json"],
    ["Write", '{"file_path":"a","content":"x","content":"y",}', "invalid_json"],
    ["Write", String.raw`{"file_path":"a","content":"\d+"}`, "invalid_json"],
    ["Write", String.raw`{"file_path":"a","content":"'it\'s'"}`, "invalid_json"],
    ["Write", "[1]", "invalid_json"],
    ["Read", `{a:[${"[1,],".repeat(100_000)}]}`, "invalid_json"],
    ["Write", { file_path: "a", content: { name: "pkg" } }, "invalid_arguments"],
    ["Write", { file_path: "a", content: 5 }, "invalid_arguments"],
    ["Write", { file_path: "a", content: "x", append: true }, "invalid_arguments"],
    ["Write", { file_path: "a", path: "b", content: "x" }, "invalid_arguments"],
    ["Edit", { ...edit, new_string: null }, "invalid_arguments"],
    ["Edit", { ...edit, new_str: "other" }, "invalid_arguments"],
    ["Run", { command: "npm", args: ["test"] }, "invalid_arguments"],
    ["Read", { file_path: "a", limit: "10 lines" }, "invalid_arguments"],
    ["Read", { file_path: "a", limit: "0x10" }, "invalid_arguments"],
    ["Read", `${"[".repeat(20_000)}${"]".repeat(20_000)}`, "invalid_json"],
    ["Read", `{"file_path":${"[".repeat(20_000)}${"]".repeat(20_000)}}`, "invalid_json"],
  ].map(([name, given, code]) => ({ name, given, code })),
)("$name answers case %# with $code", async ({ name, given, code }) => {
  const result = await callTool(makeTool(name), given);
  expect(result).toEqual({ error: code, text: expect.any(String) });
});

test("an error names the cause and lists the fields", async () => {
  const { text } = await callTool(makeTool("Read"), { url: "a" });
  expect(text).toMatch(/file_path: .*Received: url\. Expected: file_path, offset\?, limit\?\./);
});

test("the model hears of repaired and ignored fields, and of nothing otherwise", async () => {
  const grep = makeTool("Grep");
  expect((await callTool(grep, { pattern: "x", glob: "*.ts", "-i": true })).text).toBe(
    "ok\n[Repaired arguments: include. Ignored unknown arguments: -i.]",
  );
  expect((await callTool(grep, { pattern: "x", path: "" })).text).toBe("ok");
});

test("a tool that throws gives an error result", async () => {
  const broken = makeTool("Read", () => Promise.reject(new Error("disk on fire")));
  expect(await callTool(broken, { file_path: "a" })).toEqual({
    error: "tool_crashed",
    text: "Read failed: disk on fire",
  });
});

test("keys of the model's choosing reach a tool that takes them", async () => {
  const inputSchema = z.looseObject({ env: z.record(z.string(), z.string()) });
  const given = { env: { PATH: "x" }, extra: 1 };
  expect((await callTool({ ...makeTool("Run"), inputSchema }, given)).data).toEqual(given);
});

test("a schema that throws gives an error result", async () => {
  const inputSchema = z.object({ url: z.string().transform((text) => new URL(text)) });
  expect((await callTool({ ...makeTool("Read"), inputSchema }, { url: "?" })).error).toBe("tool_crashed");
});

test("a tool gets only the aliases that it declares", async () => {
  expect((await callTool({ ...makeTool("Read"), aliases: undefined }, { path: "a" })).error).toBe("invalid_arguments");
});
