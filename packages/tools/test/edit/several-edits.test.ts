import { toolDefinition } from "@understudy/agent-loop";
import { expect, test } from "vitest";
import { journalled, workspaceWith } from "../workspace-fixture.js";

const TEXT = "one\r\ntwo two\r\n";
const FIRST = { old_string: "one", new_string: "three\nfour" };

async function afterEdits(edits, rest = {}) {
  const ws = await workspaceWith({ a: TEXT });
  await ws.read("a");
  return { ws, result: await ws.call("Edit", { file_path: "a", edits, ...rest }) };
}

test("each edit works on the result of the one before, and the file still counts as read", async () => {
  const { ws, result } = await afterEdits([
    FIRST,
    { old_string: "four", new_string: "" },
    { old_string: "two", new_string: "2", replace_all: true },
  ]);
  expect(result.text).toBe("1. Edited a\n2. Edited a\n3. Edited a in 2 places");
  expect(ws.text("a")).toBe("three\r\n\r\n2 2\r\n");
  expect((await ws.write("a", "new")).error).toBeUndefined();
});

test.each([
  [{ old_string: "one", new_string: "1" }, "no_match", /^Edit 2 of 2 failed, so none was made/],
  [{ old_string: "two", new_string: "2" }, "ambiguous_match", /^Edit 2 of 2/],
  [{ old_string: "", new_string: "2" }, "empty_match", /empty/],
  [{ old_string: "three" }, "invalid_arguments", /edits\.1\.new_string/],
  [{ old_string: "three", new_string: 1.5 }, "invalid_arguments", /edits\.1\.new_string/],
  [{ old_string: "three", new_string: "3", dry_run: true }, "invalid_arguments", /edits\.dry_run/],
])("with %j no edit is made", async (second, error, message) => {
  const { ws, result } = await afterEdits([FIRST, second]);
  expect(result).toMatchObject({ error, text: expect.stringMatching(message) });
  expect([ws.text("a"), await journalled(ws)]).toEqual([TEXT, []]);
});

test("a list may come as JSON text, and an edit beside a list is not dropped", async () => {
  expect((await afterEdits(JSON.stringify([FIRST]))).ws.text("a")).toBe("three\r\nfour\r\ntwo two\r\n");
  expect((await afterEdits([FIRST], { old_string: "two two", new_string: "2" })).result.error).toBe(
    "invalid_arguments",
  );
});

test.each([
  { file_path: "a", edits: [{ old_str: "one", newText: "" }] },
  { path: "a", edits: '[{ "oldText": "one", "new_str": "" }]' },
  { arguments: { file_path: "a", edits: [{ old_string: "one", new_string: "" }] } },
])("other agents' spellings work in a list too: %j", async (input) => {
  const ws = await workspaceWith({ a: TEXT });
  await ws.read("a");
  await ws.call("Edit", input);
  expect(ws.text("a")).toBe("\r\ntwo two\r\n");
});

const DRY = { ...FIRST, dry_run: true };

test.each([[JSON.stringify([DRY])], [[JSON.stringify(DRY)]], [DRY]])(
  "dry_run is not dropped from %j",
  async (edits) => {
    const { ws, result } = await afterEdits(edits);
    expect([result.error, ws.text("a")]).toEqual(["invalid_arguments", TEXT]);
  },
);

test("the model is not sent this form", async () => {
  expect(JSON.stringify(toolDefinition((await workspaceWith()).tools.Edit))).not.toMatch(/edits|multi/i);
});
