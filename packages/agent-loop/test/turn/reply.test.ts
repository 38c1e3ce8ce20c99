import { expect, test } from "vitest";
import { call, finish, play, read, write } from "../scripted.js";

test.each([
  ["read", { file_path: "a" }, "Read"],
  ["functions.READ_FILE", { path: "a" }, "Read"],
  ["bash", { command: "ls" }, "Run"],
  ["str_replace_editor", { command: "create", path: "a", file_text: "" }, "Write"],
  ["str_replace_editor", { command: "str_replace", path: "a", old_str: "x", new_str: "" }, "Edit"],
])("%s %j runs as %s, and history shows the repaired call", async (given, args, name) => {
  const { executed, messages } = await play([[call(given, args)], [finish()]]);
  const [replayed] = messages[2].calls;
  expect(replayed.name).toBe(name);
  expect(executed).toEqual([{ name, ...JSON.parse(replayed.arguments) }]);
});

test.each(["search", "str_replace_editor", "constructor", ""])(
  "the uncertain name %j lists the tools",
  async (name) => {
    const { executed, results } = await play([[call(name, { command: "insert", path: "a" })], [finish()]]);
    expect(executed).toEqual([]);
    expect(results[0]).toContain("Use one of: Read, Grep, Edit, Write, Move, Run, Finish.");
  },
);

test("a valid call and its reasoning go back byte for byte", async () => {
  const written = '{ "limit": 5,  "file_path": "a" }';
  const { requests } = await play([{ calls: [call("Read", written)], reasoning: " hm\n" }, [finish()]]);
  expect(requests[1].messages[2]).toMatchObject({ reasoning: " hm\n", calls: [{ arguments: written }] });
});

test.each([
  ['{"file_path":"a","content":"hal', true],
  ['{"file_path":"a","content":"hal', false],
  ['{"file_path":"a","content":"hal"}', true],
  ["", true],
])("the cut-off call %j (length: %s) is not run, though the call before it is", async (args, cutOff) => {
  const { executed, results } = await play([{ calls: [write("whole"), call("Write", args)], cutOff }, [finish()]]);
  expect(executed.map(({ file_path }) => file_path)).toEqual(["whole"]);
  expect(results[1]).toContain("cut off");
});

test("repeated and missing call ids are replaced", async () => {
  const { messages } = await play([["same", "same", ""].map((id) => ({ ...read(id || "b"), id })), [finish()]]);
  expect(new Set(messages[2].calls.map(({ id }) => id).filter(Boolean)).size).toBe(3);
});

test("an extra field does not cost a report", async () => {
  const { stop } = await play([[call("Finish", { status: "partial", summary: "s", changed_files: ["a"] })]]);
  expect(stop.kind).toBe("concluded");
});

test("a call that the model garbled is asked for again and is never an answer", async () => {
  const garbled = { text: "Reading it.", garbledCall: true };
  const { notices, conclusion } = await play(["Thinking.", garbled, garbled, [finish()]]);
  expect(notices[3]).toContain("arrived as text");
  expect(conclusion.kind).toBe("report");
});

test.each([{ text: "The cause is", cutOff: true }, { text: " \n" }])("%j is never an answer", async (step) => {
  const { conclusion } = await play([step, step, "Whole."], { finish: undefined });
  expect(conclusion).toEqual({ kind: "text", text: "Whole." });
});
