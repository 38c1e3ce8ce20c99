import { expect, it, onTestFinished } from "vitest";
import { undoChanges } from "../src/index.js";
import { createProject, folderAt, NOTHING, numbered } from "./project.js";

it("restores what is as the job left it, and leaves the user's work", async () => {
  const project = createProject({ a: "a", b: "b" });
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

it("restores only the files and folders that are named", async () => {
  const project = createProject({ "src/a": "a", "docs/b": "b" });
  const job = project.startJob();
  await job.command({ "src/a": "job", "docs/b": null }, { removeFolders: ["docs"], createFolders: ["empty"] });
  expect(await job.undo(["docs"])).toEqual({ ...NOTHING, restored: ["docs/b"] });
  expect(Object.keys(project.snapshot())).toEqual(["docs", "docs/b", "empty", "src", "src/a"]);
  expect(await undoChanges({ ...job, paths: ["doc"] })).toMatchObject({ ok: false, code: "not_changed" });
});

it("brings back exact modes, links, odd names and swapped kinds, whatever the umask", async () => {
  const project = createProject({ key: "k", open: "o", file: "f", "dir/in/x": "x", "new\nline": "n", "again/y": "y" });
  project.sh("chmod 600 key; chmod 2777 open; chmod 700 again; chmod 2750 dir/in; chmod 711 dir; ln -s nowhere link");
  const before = project.snapshot();
  const umask = process.umask(0o077);
  onTestFinished(() => void process.umask(umask));
  const job = project.startJob();
  await job.command(
    {
      key: null,
      open: "job",
      file: null,
      "file/x": "",
      "dir/in/x": null,
      dir: { link: "file" },
      link: "l",
      "new\nline": null,
      "again/y": null,
    },
    { removeFolders: ["dir", "dir/in", "again"] },
  );
  process.umask(0o022);
  await job.edit({ "again/z": "z" });
  process.umask(0o077);
  const after = project.snapshot();
  expect(after).toMatchObject({ open: "2777 job", "file/x": "600 ", link: "600 l", again: "755 folder" });
  await job.finish();
  for (const [action, expected] of [
    ["undo", before],
    ["redo", after],
    ["undo", before],
  ]) {
    expect(await job[action]()).toMatchObject({ conflicts: [], not_undoable: [] });
    expect(project.snapshot()).toEqual(expected);
  }
});

it("goes on after an undo, from the file as it then is", async () => {
  const project = createProject();
  const job = project.startJob();
  await job.edit({ a: "first\n" });
  await job.undo();
  project.write({ a: "user\n" });
  await job.edit({ a: "second\n" });
  expect(await job.undo()).toEqual({ ...NOTHING, restored: ["a"] });
  expect(project.read("a")).toBe("user\n");
});

it("leaves a file whose lines the user and the job both edited", async () => {
  const project = createProject({ a: numbered(9) });
  const job = project.startJob();
  await job.edit({ a: numbered(9, { 2: "job" }), new: "job\n" });
  project.write({ a: numbered(9, { 2: "job, improved" }), new: "job\nuser\n" });
  await job.edit({ a: numbered(9, { 2: "job, improved", 8: "job" }), new: "job\nuser\njob\n" });
  await job.finish();
  expect(await job.undo()).toEqual({ ...NOTHING, conflicts: ["a", "new"] });
});

it("never writes through a link that took the place of a folder or a file", async () => {
  const project = createProject({ "dir/a": "a", "dir/gone": "g", file: "f" });
  const outside = folderAt(`${project.home}/outside`);
  outside.write({ a: "job", new: "job" });
  const job = project.startJob();
  await job.edit({ "dir/a": "job", "dir/gone": null, "dir/new": "job", file: "job" });
  project.sh("rm -r dir file; ln -s ../outside dir; ln -s ../outside/a file");
  const before = outside.snapshot();
  expect(await job.undo()).toEqual({ ...NOTHING, conflicts: ["dir/a", "dir/gone", "dir/new", "file"] });
  expect(outside.snapshot()).toEqual(before);
});

it("removes the folders that the job created, once they are empty", async () => {
  const project = createProject();
  project.sh("mkdir existing");
  const job = project.startJob();
  await job.edit({ "existing/a": "", "deep/er/a": "", "shared/a": "" });
  await job.command({}, { createFolders: ["bare/empty"] });
  project.write({ "shared/user": "" });
  await job.undo();
  expect(Object.keys(project.snapshot())).toEqual(["existing", "shared", "shared/user"]);
});

it("leaves the only copy of what was moved out of a file that cannot be restored", async () => {
  const project = createProject({ old: "renamed\n", long: "stays\n  moved\n}\n", resaved: "twice\n", other: "o\n" });
  const job = project.startJob();
  await job.edit({ old: null, new: "renamed\n", long: "stays\n", part: "moved\n}\n", other: "job\n}\n" });
  await job.edit({ resaved: null, copy: "twice\n" });
  project.write({ old: "user\n", long: "stays\nuser\n", resaved: "twice\nuser\n" });
  const conflicts = ["long", "new", "old", "part", "resaved"];
  expect(await job.undo()).toEqual({ ...NOTHING, restored: ["copy", "other"], conflicts });
  expect(await job.undo(["part"])).toEqual({ ...NOTHING, restored: ["part"] });

  project.write({ old: null });
  expect((await job.undo()).restored).toEqual(["new", "old"]);
  project.write({ new: "user\n" });
  expect(await job.redo(["old", "new"])).toEqual({ ...NOTHING, conflicts: ["new", "old"] });
});
