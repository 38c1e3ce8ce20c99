import { expect, test } from "vitest";
import { brokenJson } from "../../src/index.js";
import { workspaceWith } from "../workspace-fixture.js";

const lines = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}.\n`).join("");

test("Write needs every line seen, in any order, and says which are missing", async () => {
  const ws = await workspaceWith({ a: lines(600) });
  await ws.read("a");
  expect(await ws.write("a", "x")).toEqual({
    error: "partly_read",
    text: expect.stringContaining("offset 251, limit 350"),
  });
  await ws.read("a", { offset: 400 });
  expect((await ws.write("a", "x")).text).toContain("offset 251, limit 149");
  expect(ws.text("a")).toBe(lines(600));
  await ws.read("a", { offset: 251 });
  expect((await ws.write("a", "x")).error).toBeUndefined();
});

test("lines that the output limit dropped are not seen", async () => {
  const ws = await workspaceWith({ a: lines(200) }, { limits: { max_tool_output_chars: 1000 } });
  await ws.read("a", { limit: 200 });
  expect((await ws.write("a", "x")).error).toBe("partly_read");
});

test("a long line is seen once it has been read to its end, with no gap", async () => {
  const ws = await workspaceWith({ a: `${"x".repeat(5000)}\n` });
  const column = Number(/column (\d+)/.exec((await ws.read("a")).text)[1]);
  await ws.read("a", { column: column + 1 });
  expect((await ws.write("a", "y")).text).toContain(`offset 1, column ${column}`);
  await ws.read("a", { column });
  expect((await ws.write("a", "y")).error).toBeUndefined();
});

test("what is unseen follows the model's edits and moves, and starts again after someone else's", async () => {
  const ws = await workspaceWith({ a: lines(600), b: lines(300) });
  await ws.read("a");
  await ws.edit("a", "line 3.", "three\nand\nmore");
  await ws.move("a", "c");
  expect((await ws.write("c", "x")).text).toContain("offset 253, limit 350");
  await ws.read("c", { offset: 253, limit: 350 });
  await ws.edit("c", "line 9.\n", "");
  expect((await ws.write("c", "x")).error).toBeUndefined();

  await ws.read("b");
  ws.put("b", `new\n${lines(300)}`);
  await ws.read("b", { offset: 251 });
  expect((await ws.write("b", "x")).error).toBe("partly_read");
});

test("a later workspace knows what was seen whole, and trusts no bare version", async () => {
  const ws = await workspaceWith({ whole: "1", part: lines(300), stored: "2" });
  for (const path of ["whole", "part", "stored"]) await ws.read(path);
  const reads = ws.workspace.rememberedReads();
  const later = await ws.open({ reads: { ...reads, stored: reads.stored.split(" ")[0] } });
  const results = await Promise.all(["whole", "part", "stored"].map((path) => later.write(path, "x")));
  expect(results.map(({ error }) => error)).toEqual([undefined, "partly_read", "partly_read"]);
});

test("an edit that breaks JSON says where, each time, until it is mended", async () => {
  const ws = await workspaceWith({ "a.json": '{\n  "a": 1,\n  "b": 2\n}\n' });
  expect((await ws.edit("a.json", "1,", "1")).text).toMatch(
    /\[a.json is now not valid JSON: comma expected at line 3.\]$/,
  );
  expect((await ws.edit("a.json", "2", "3")).text).toContain("not valid JSON");
  expect((await ws.edit("a.json", "1", "1,")).text).not.toContain("JSON");
  expect((await ws.write("new.ipynb", '{"cells": [')).text).toContain("not valid JSON");
});

test.each([
  ["package.json", "{}", '{"a": 1,}', true],
  ["package.json", undefined, "// note\n{}", true],
  ["package.json", "{}", "", true],
  ["a.ipynb", '{"cells": []}', '{"cells": ["a\nb"]}', true],
  ["a.ipynb", '{"cells": []}', "{}", true],
  ["own.json", "// note\n{}", "// note\n{", true],
  ["own.json", "{}", "[".repeat(100_000), true],
  ["own.json", "// note\n{}", '// note\n{"a": 1,}', false],
  ["tsconfig.base.json", "{}", "// note\n{}", false],
  ["a.json", "{}", "\ufeff{\r\n}", false],
  ["template.json", "{{ a }}", "{{ b }}", false],
  ["a.js", "{}", "{", false],
])("case %#: %s", (path, before, after, broken) => {
  expect(brokenJson(path, before && Buffer.from(before), Buffer.from(after)) !== undefined).toBe(broken);
});
