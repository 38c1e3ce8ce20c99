import { findGit } from "@understudy/base";
import { expect, test } from "vitest";
import { IGNORED_KINDS, listIgnored } from "../../src/workspace/ignored.js";
import { workspaceWith } from "../workspace-fixture.js";

test("one answer tells tracked from untracked ignored paths, as two answers do", async () => {
  const ws = await workspaceWith({
    ".gitignore": "dist/\nbuild/\n*.log\n",
    "dist/kept.js": "",
    "dist/made.js": "",
    "build/made.js": "",
    "? kept.log": "",
    "H made.log": "",
    "clone/.gitignore": "out\n",
    "clone/out": "",
  });
  ws.git("init");
  ws.git("init", "clone");
  ws.git("add", "--force", "dist/kept.js", "? kept.log");
  const list = async (kinds) =>
    (await listIgnored(findGit(ws.root, ws.spec.env), kinds, [])).map(({ kind, path }) => `${kind} ${path}`).sort();
  const expected = [
    "tracked ? kept.log",
    "tracked dist/kept.js",
    "untracked H made.log",
    "untracked build/",
    "untracked clone/out",
    "untracked dist/made.js",
  ];
  expect(await list(IGNORED_KINDS)).toEqual(expected);
  expect([...(await list(["tracked"])), ...(await list(["untracked"]))]).toEqual(expected);
});
