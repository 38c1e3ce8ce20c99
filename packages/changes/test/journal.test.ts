import { chownSync, existsSync, lstatSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { expect, it } from "vitest";
import { CHANGE_LIMITS } from "../src/index.js";
import { createProject, folderAt, numbered, writesFor } from "./project.js";

it.each(["startJob", "startDraft"])(
  "%s: after a conflict a tool writes nothing, and a command the rest",
  async (start) => {
    const project = createProject({ stale: "s", fine: "f", file: "f", "folder/x": "x", "outside/o": "o" });
    project.sh("ln -s outside link; mkfifo pipe");
    const job = project[start]();
    const files = { stale: "job", fine: "job", "file/x": "", folder: "", "link/o": "", pipe: "", "new/n": "job" };
    const writes = writesFor(job.tree, files);
    project.write({ stale: "user" });
    const conflicts = ["file/x", "folder", "link/o", "pipe", "stale"];
    expect(await job.journal.write(writes, { by: "tool" })).toEqual({ ok: true, conflicts });
    expect(await job.listed()).toEqual({});
    expect(job.tree.stat("new")).toBeUndefined();
    expect(await job.journal.write(writes, { by: "command" })).toEqual({ ok: true, conflicts });
    expect(await job.listed()).toEqual({ fine: "modified", "new/n": "created" });
    expect(["fine", "stale", "outside/o"].map((path) => `${job.tree.read(path).bytes}`)).toEqual(["job", "user", "o"]);
  },
);

it("takes back a tool's earlier writes when the disk refuses a later one", async () => {
  const project = createProject({ a: "a", "old/b": "b" });
  project.sh("chmod 700 old");
  const before = project.snapshot();
  const job = project.startJob();
  const files = { a: "job", "old/b": null, "new/c": "c", ["z".repeat(300)]: "" };
  expect(await job.write(files, { removeFolders: ["old"] })).toMatchObject({ ok: false, code: "cannot_save" });
  expect(project.snapshot()).toEqual(before);
  expect(await job.listed()).toEqual({});
  expect(await job.write(files, { by: "command" })).toEqual({ ok: true, conflicts: ["z".repeat(300)] });
});

it("keeps a user's edit between two of the job's out of the diff and safe from undo", async () => {
  const project = createProject({ a: numbered(30) });
  const job = project.startJob();
  await job.edit({ a: numbered(30, { 2: "job" }) });
  project.write({ a: numbered(30, { 2: "job", 15: "user" }) });
  await job.command({ a: numbered(30, { 2: "job", 15: "user", 28: "job" }) });
  const { diff, changes } = await job.finish();
  expect(diff()).not.toContain("user");
  expect(changes).toEqual([{ path: "a", kind: "modified", byCommand: true, undoable: true }]);
  await job.undo();
  expect(project.read("a")).toBe(numbered(30, { 15: "user" }));
});

it("stores nothing until the first write, then only private files, and once closed only what undo needs", async () => {
  const project = createProject({ a: "old", b: "same" });
  const job = project.startJob();
  await job.edit({ a: "old" });
  expect(existsSync(job.folder)).toBe(false);
  for (const files of [
    { a: "passing", b: "passing" },
    { a: "new", b: "same" },
  ])
    await job.edit(files);
  await job.finish();
  expect(await job.listed()).toEqual({ a: "modified" });
  const stored = Object.entries(folderAt(job.folder).snapshot());
  expect(stored.filter(([, entry]) => !/^[67]00 /.test(entry))).toEqual([]);
  expect(stored.flatMap(([path, entry]) => (path.startsWith("blobs/") ? entry : [])).sort()).toEqual([
    "600 new",
    "600 old",
  ]);
  expect(await job.write({ a: "late" })).toMatchObject({ code: "journal_closed" });
});

it("refuses a path outside the tree, a file too large to undo, an unusable journal and a lost workspace", async () => {
  const project = createProject({ a: "a", huge: "" });
  truncateSync(project.at("huge"), CHANGE_LIMITS.fileBytes + 1);
  const job = project.startJob();
  for (const path of ["../out", "/out", "a/", "", "a\0"])
    expect(await job.write({ [path]: "" })).toMatchObject({ code: "bad_path" });
  expect(await job.write({ huge: null, a: "job" })).toMatchObject({ code: "cannot_save" });
  expect(await job.write({ huge: null }, { by: "command" })).toEqual({ ok: true, conflicts: ["huge"] });
  expect(await project.startJob(project.at("a/journal")).write({ a: "job" })).toMatchObject({ code: "cannot_save" });
  expect(project.read("a")).toBe("a");
  rmSync(project.root, { recursive: true });
  expect(await job.write({ b: "" })).toMatchObject({ code: "workspace_missing" });
});

it.skipIf(process.getuid() !== 0)("keeps a file's owner, and gives what root creates to the folder's", async () => {
  const project = createProject({ a: "a" });
  chownSync(project.root, 1001, 1002);
  chownSync(project.at("a"), 1003, 1004);
  await project.startJob().edit({ a: "job", "new/b": "b", link: { link: "a" } });
  const owners = ["a", "new", "new/b", "link"]
    .map((path) => lstatSync(project.at(path)))
    .map(({ uid, gid }) => `${uid}:${gid}`);
  expect(owners).toEqual(["1003:1004", "1001:1002", "1001:1002", "1001:1002"]);
});

it("shows a draft's changes over the folder as it now is, and never writes there", async () => {
  const project = createProject({ a: "a", kept: "k", file: "f", "dir/x": "x" });
  const { tree, edit } = project.startDraft();
  expect(tree.list("")).toEqual(["a", "dir", "file", "kept"]);
  expect(existsSync(tree.draftFolder)).toBe(false);
  await edit(
    { a: "job", file: null, "file/y": "y", "dir/x": null, dir: "d", passing: "p" },
    { removeFolders: ["dir"] },
  );
  await edit({ passing: null });
  expect(Object.keys(project.snapshot())).toEqual(["a", "dir", "dir/x", "file", "kept"]);
  project.write({ later: "user", kept: "user", a: "user" });
  expect([tree.list(""), tree.list("file"), tree.list("dir")]).toEqual([
    ["a", "dir", "file", "kept", "later"],
    ["y"],
    [],
  ]);
  expect(["a", "kept", "dir"].map((path) => readFileSync(tree.locate(path), "utf8"))).toEqual(["job", "user", "d"]);
  expect(existsSync(tree.locate("dir/x"))).toBe(false);
  const own = (path) => `${tree.draftFolder}/${path}`;
  expect(Object.fromEntries(tree.patch())).toEqual({
    a: own("a"),
    dir: own("dir"),
    "dir/x": null,
    file: null,
    "file/y": own("file/y"),
  });
});

it("knows which changes are no longer in the tree", async () => {
  const job2 = { 2: "job two", 8: "job eight" };
  const afterwards = {
    untouched: [numbered(9, job2), false],
    editedElsewhere: [numbered(9, { ...job2, 5: "user" }), false],
    editedBeside: [numbered(9, { ...job2, 3: "user" }), false],
    formatted: [numbered(9, job2).replaceAll("\n", "\r\n").replaceAll("job", "  job"), false],
    reverted: [numbered(9), true],
    halfReverted: [numbered(9, { 2: "job two" }), true],
    revertedAndEditedBeside: [numbered(9, { 3: "user" }), true],
    stashedWithOlderWork: [numbered(9, { 2: "committed", 8: "committed" }), true],
    removed: [null, true],
  };
  const each = (pick) => Object.fromEntries(Object.entries(afterwards).map(([path, row]) => [path, pick(row)]));
  const project = createProject({
    ...each(() => numbered(9)),
    back: "b",
    cut: numbered(5),
    uncut: numbered(5),
    mode: "m",
  });
  const job = project.startJob();
  const cut = numbered(5).replace("line 3\n", "");
  const mode = { bytes: Buffer.from("m"), mode: 0o755 };
  await job.edit({
    ...each(() => numbered(9, job2)),
    grown: "new\n",
    replaced: "new\n",
    back: null,
    cut,
    uncut: cut,
    mode,
  });
  const changeSet = await job.finish();
  expect(changeSet.missingFrom(job.tree)).toEqual([]);
  project.write({ ...each(([text]) => text), grown: "new\nuser\n", replaced: "other\n", back: "b" });
  project.write({ cut: cut.replace("line 4", "user"), uncut: numbered(5, { 4: "user" }) });
  project.sh("chmod 644 mode");
  const missing = Object.keys(afterwards).filter((path) => afterwards[path][1]);
  expect(changeSet.missingFrom(job.tree)).toEqual([...missing, "back", "mode", "replaced", "uncut"].sort());
});

it("shows in a draft what the user has since put in the place of a removed file or folder", async () => {
  const project = createProject({ file: "f", "folder/old": "o", "gone/old": "o" });
  const draft = project.startDraft();
  const files = { file: null, "folder/old": null, "gone/old": null, "made/own": "own" };
  await draft.command(files, { removeFolders: ["folder", "gone"] });
  project.write({ file: null });
  project.write({ "file/new": "n", "folder/new": "n", made: "user" });
  expect(["", "file", "folder", "made"].map(draft.tree.list)).toEqual([
    ["file", "folder", "made"],
    ["new"],
    ["new"],
    ["own"],
  ]);
  const hidden = [...draft.tree.patch()].flatMap(([path, file]) => (file === null ? path : []));
  expect(hidden.sort()).toEqual(["folder/old", "gone/old", "made"]);
});
