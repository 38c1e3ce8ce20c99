import { symlinkSync } from "node:fs";
import { openDraft } from "@understudy/changes";
import { expect, test } from "vitest";
import { bytes, workspaceWith } from "../workspace-fixture.js";

const FILES = {
  "src/edited.ts": "old word\n",
  "src/kept.ts": "old word\n",
  "src/gone.ts": "old word\n",
  "lib/deep/moved.ts": "old word\n",
  "turns/into/file.ts": "old word\n",
  "gen/tracked.ts": "old word\n",
  "russian.txt": bytes("\xe4\xe0 old\n"),
  ".gitignore": "gen\n",
};

async function afterSameWork(inDraft) {
  const ws = await workspaceWith(FILES);
  symlinkSync("src/kept.ts", ws.at("link"));
  ws.git("init");
  ws.git("add", "-f", ".");
  const target = { tree: openDraft(ws.root, ws.at("../draft")), journalFolder: ws.at("../journal") };
  const tools = await ws.open(inDraft ? { target } : {});
  const results = [
    await tools.edit("src/edited.ts", "old", "new"),
    await tools.edit("gen/tracked.ts", "old", "new"),
    await tools.edit("russian.txt", "old", "new"),
    await tools.remove("src/gone.ts"),
    await tools.move("lib", "pkg"),
    await tools.remove("turns"),
    await tools.write("turns", "new word\n"),
    await tools.remove("link"),
    await tools.write("link/b.ts", "new word\n"),
    await tools.write("src/-made é.ts", "new word\n"),
  ];
  expect(results.filter(({ error }) => error)).toEqual([]);
  return tools;
}

test("searches in a draft answer as they would if its changes were on disk", async () => {
  const [disk, draft] = [await afterSameWork(false), await afterSameWork(true)];
  const calls = [
    ...["*", "*.ts", "src/**", "pkg/**/*.ts", "!*.ts"].map((pattern) => ["Glob", { pattern }]),
    ...["src", "pkg/deep", "lib", "link", "turns"].map((path) => ["Glob", { pattern: "*", path }]),
    ...["old", "new", "word"].map((pattern) => ["Grep", { pattern }]),
    ...["src/edited.ts", "src/gone.ts", "pkg", "lib", "link"].map((path) => ["Grep", { pattern: "word", path }]),
    ["Grep", { pattern: "word", include: "e*.ts", output_mode: "count" }],
    ["Grep", { pattern: "да new", encoding: "windows-1251" }],
  ];
  for (const call of calls) expect(await draft.call(...call), JSON.stringify(call)).toEqual(await disk.call(...call));
  expect((await draft.grep("old")).data.matches.map(({ path }) => path)).toEqual(["pkg/deep/moved.ts", "src/kept.ts"]);
});
