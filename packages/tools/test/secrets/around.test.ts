import { linkSync, symlinkSync } from "node:fs";
import { openDraft } from "@understudy/changes";
import { selectConfinement } from "@understudy/confinement";
import { createPathPolicy } from "@understudy/policy";
import { expect, test } from "vitest";
import { commandOptionsSchema } from "../../src/index.js";
import { unlabelled, workspaceWith } from "../workspace-fixture.js";

const VALUE = "plum-Tart-4471";
const options = { extra_secret_paths: ["private.yml"] };

async function packageIn(contents, more = () => ({})) {
  const ws = await workspaceWith(contents, { tools: options });
  ws.git("init", "..");
  const enclosing = { root: ws.at(".."), paths: createPathPolicy({ scope: [], options }) };
  return { ...ws, ...(await ws.open({ enclosing, ...more(ws) })) };
}

test.each([".env", "private.yml"])("another package's %s is closed, and its value masked everywhere", async (name) => {
  const ws = await packageIn({
    [`../api/deep/${name}`]: `password: ${VALUE}`,
    "../api/notes.md": `use ${VALUE}\npassword: hunter22`,
    "own.md": `use ${VALUE}`,
  });
  linkSync(ws.at(`../api/deep/${name}`), ws.at("../api/twin"));
  symlinkSync(`deep/${name}`, ws.at("../api/link"));
  ws.git("add", "../api/twin");
  const refused = [`deep/${name}`, "link", "twin"].map(async (path) => (await ws.read(`../api/${path}`)).error);
  expect(await Promise.all(refused)).toEqual(["secret_path", "secret_path", "hard_link"]);
  expect(unlabelled((await ws.read("own.md")).text)).toBe("1: use [masked-secret]");
  expect(unlabelled((await ws.grep("use|password", { path: ".." })).text)).toBe(
    "[Paths below are relative to ..]\napi/notes.md\n1: use [masked-secret]\n2: password: [masked-secret]\nws/own.md\n1: use [masked-secret]",
  );
  expect((await ws.glob("*", "../api/deep")).text).toContain("No files match.");
});

test("from the repository's root, a package looks as its draft has it, and tracked files are found", async () => {
  const ws = await packageIn({ a: "old", b: "old", "../c.log": "old", "../.gitignore": "*.log\n.state\n" }, (ws) => ({
    target: { tree: openDraft(ws.root, ws.at("../.state/draft")), journalFolder: ws.at("../.state/journal") },
  }));
  ws.git("add", "-f", "../c.log");
  await ws.edit("a", "old", "new");
  await ws.move("b", "d/b");
  const { text } = await ws.grep("old|new", { path: ".." });
  expect(text).toContain("\nc.log\n1: old\nws/a\n1: new\nws/d/b\n1: old\n[Ignored");
});

test("the scratch folder has the workspace's secret names and values", async () => {
  const env = { PATH: process.env.PATH };
  const commands = commandOptionsSchema.parse({ confinement: "none" });
  const { confinement } = await selectConfinement({ options: commands, env });
  const script = `for (const name of [".env", "private.yml", "log"])
    require("fs").writeFileSync(process.env.TMPDIR + "/" + name, "seen ${VALUE}")`;
  const contents = { ".env": `PASSWORD=${VALUE}`, "make.cjs": script };
  const ws = await workspaceWith(contents, { confinement, tools: options });
  await ws.call("Run", { command: "node make.cjs" });
  for (const name of [".env", "private.yml"]) expect((await ws.read(`$TMPDIR/${name}`)).error).toBe("secret_path");
  for (const result of [await ws.read("$TMPDIR/log"), await ws.grep("seen", { path: "$TMPDIR" })]) {
    expect(unlabelled(result.text)).toMatch(/^\[Paths .*\n(?:log\n)?1: seen \[masked-secret\]$/);
  }
});
