import { readdirSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { undoChanges } from "../../src/undo/index.js";
import { createProject, numbered } from "../changes/project.js";

const NOTHING = { ok: true, restored: [], conflicts: [], skipped: [], not_undoable: [] };

it("restores what is as the job left it, and leaves the user's work", async () => {
  const project = createProject("small", { a: "a", b: "b" });
  const job = project.startJob();
  await job.edit({ a: "job", b: "job" });
  project.write({ b: "user", c: "user" });
  expect(await job.undo()).toEqual({ ...NOTHING, restored: ["a"], conflicts: ["b"] });
  expect(await job.undo()).toEqual({ ...NOTHING, conflicts: ["b"] });
  expect(["a", "b", "c"].map(project.read)).toEqual(["a", "user", "user"]);
  expect(await job.redo()).toEqual({ ...NOTHING, restored: ["a"] });
  expect(await job.redo()).toEqual(NOTHING);
  await job.undo();
  project.write({ a: "user" });
  expect(await job.redo()).toEqual({ ...NOTHING, conflicts: ["a"] });
});

it("restores a command's change outside the scope only when it is named", async () => {
  const project = createProject("small", { "src/a": "a", "docs/b": "b" });
  const job = project.startJob({ scope: ["src"] });
  await job.command("echo job | tee src/a docs/b");
  expect(await job.undo()).toEqual({ ...NOTHING, restored: ["src/a"], skipped: ["docs/b"] });
  expect(await job.undo(["docs"])).toEqual({ ...NOTHING, restored: ["docs/b"] });
  const mistyped = await undoChanges({ ...job, inScope: () => true, paths: ["doc"] });
  expect(mistyped).toMatchObject({ ok: false, code: "not_changed" });
});

it("leaves a file whose lines the user and the job both edited", async () => {
  const project = createProject("small", { a: numbered(9) });
  const job = project.startJob();
  await job.edit({ a: numbered(9, { 2: "job" }), new: "job\n" });
  project.write({ a: numbered(9, { 2: "job, improved" }), new: "job\nuser\n" });
  await job.edit({ a: numbered(9, { 2: "job, improved", 8: "job" }), new: "job\nuser\njob\n" });
  await job.finish();
  expect(await job.undo()).toEqual({ ...NOTHING, conflicts: ["a", "new"] });
});

it("never writes through a link that took the place of a folder or a file", async () => {
  const project = createProject("small", { "dir/a": "a", "dir/gone": "g", file: "f" });
  const outside = project.create("outside", "plain", { a: "job", new: "job" });
  const job = project.startJob();
  await job.edit({ "dir/a": "job", "dir/gone": null, "dir/new": "job", file: "job" });
  project.sh("rm -r dir file; ln -s ../outside dir; ln -s ../outside/a file");
  const before = outside.snapshot();
  expect(await job.undo()).toEqual({ ...NOTHING, conflicts: ["dir/a", "dir/gone", "dir/new", "file"] });
  expect(outside.snapshot()).toEqual(before);
});

it("removes the folders that the job created, once they are empty", async () => {
  const project = createProject("small");
  project.sh("mkdir existing");
  const job = project.startJob();
  await job.edit({ "existing/a": "", "deep/er/a": "", "shared/a": "" });
  await job.command("mkdir -p bare/empty");
  project.write({ "shared/user": "" });
  await job.undo();
  expect(Object.keys(project.snapshot())).toEqual(["existing", "shared", "shared/user"]);
});

it("does not restore from a damaged copy", async () => {
  const project = createProject("small", { a: "old" });
  const job = project.startJob();
  await job.edit({ a: "new" });
  for (const name of readdirSync(`${job.folder}/blobs`)) writeFileSync(`${job.folder}/blobs/${name}`, "bad");
  expect(await job.undo()).toEqual({ ...NOTHING, not_undoable: ["a"] });
  expect(project.read("a")).toBe("new");
});
