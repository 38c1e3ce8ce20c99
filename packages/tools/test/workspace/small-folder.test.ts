import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { filesOfSmallFolder } from "../../src/workspace/small-folder.js";
import { workspaceWith } from "../workspace-fixture.js";

const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`many/${at}`, "hay\n"]));

test("a small folder's files are given, without git's own or what links lead to", async () => {
  const ws = await workspaceWith({ a: "", "in/b": "", ".git/config": "" });
  symlinkSync(".", ws.at("loop"));
  expect(filesOfSmallFolder(ws.at(".")).sort()).toEqual([ws.at("a"), ws.at("in/b")]);
});

test.each([
  ["many files", many(101)],
  ["one large file", { a: "x".repeat(2_000_001) }],
  ["a repository inside", { "in/.git/config": "" }],
])("a folder with %s is not small", async (_, files) => {
  expect(filesOfSmallFolder((await workspaceWith(files)).at("."))).toBeUndefined();
});

test("a search says the same of a small folder and a large one", async () => {
  const files = { a: "needle\n", wide: Buffer.from("let needle\n", "utf16le"), ".gitignore": "out\n", out: "needle\n" };
  const answers = [];
  for (const more of [{}, many(101)]) {
    const ws = await workspaceWith({ ...files, ...more });
    ws.git("init");
    answers.push((await (await ws.open()).grep("needle")).text);
  }
  expect(answers[0]).toMatch(/^a\n1: needle\n.*not searched: wide.*\n.*names them: out/);
  expect(answers[1]).toBe(answers[0]);
});
