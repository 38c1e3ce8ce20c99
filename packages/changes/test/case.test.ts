import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { CASELESS } from "./caseless.js";
import { createProject, NOTHING, ok, temporaryFolder } from "./project.js";

vi.mock("node:fs", async (real) => (await import("./caseless.js")).withCaselessDisk(await real()));

const RENAMES = { "Readme.md": null, "README.md": "r", Я: null, я: "y", "Src/In/a": null, "src/in/a": "a" };
const FOLDERS = { removeFolders: ["Src", "Src/In"] };

it.for([
  ["in place", {}],
  ["in place, with a file left in the folder", { "Src/In/.DS_Store": "d" }],
  ["through a draft", {}],
  ["through a draft, with a file left in the folder", { "Src/In/.DS_Store": "d" }],
])("records and undoes a change of case %s, on a disk that ignores case", async ([how, others]) => {
  const disk = join(temporaryFolder(), CASELESS);
  const project = createProject({ "Readme.md": "r", Я: "y", "Src/In/a": "a", ...others }, disk);
  const before = project.snapshot();
  const job = project.startJob();
  if (how.startsWith("in place")) await job.command(RENAMES, FOLDERS);
  else {
    const draft = project.startDraft();
    await draft.command(RENAMES, FOLDERS);
    expect(draft.tree.list("")).toEqual(["README.md", "src", "я"]);
    ok(await job.apply(draft));
    expect(await job.apply(draft)).toMatchObject({ ok: true, applied: [] });
  }
  const after = project.snapshot();
  const moved = Object.keys(others).map((path) => path.replace("Src/In", "src/in"));
  expect(Object.keys(after).sort()).toEqual(["README.md", "src", "src/in", ...moved, "src/in/a", "я"]);
  expect((await job.finish()).missingFrom(job.tree)).toEqual([]);
  const restored = Object.keys(RENAMES).sort();
  expect(await job.undo()).toEqual({ ...NOTHING, restored });
  expect(project.snapshot()).toEqual(before);
  expect(await job.undo()).toEqual(NOTHING);
  expect(await job.redo()).toEqual({ ...NOTHING, restored });
  expect(project.snapshot()).toEqual(after);
});

it("never writes over another spelling", async () => {
  const disk = join(temporaryFolder(), CASELESS);
  const project = createProject({ Old: "o", Notes: "n", "Dir/a": "a" }, disk);
  const job = project.startJob();
  for (const { write } of [job, project.startDraft()]) {
    expect(await write({ notes: "job", "dir/b": "job" })).toEqual({ ok: true, conflicts: ["dir/b", "notes"] });
  }
  expect(await job.write({ twin: "1", TWIN: "2" })).toEqual({ ok: true, conflicts: ["TWIN"] });
  await job.command({ Old: null, old: "o" });
  project.write({ old: "user" });
  expect(await job.undo()).toEqual({ ...NOTHING, conflicts: ["Old", "old"] });
  expect(["old", "Notes", "twin"].map(project.read)).toEqual(["user", "n", null]);
});
