import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CHANGE_LIMITS, readChanges } from "../../src/index.js";
import { createProject, folderAt, KINDS, numbered } from "./project.js";

describe.each(KINDS)("in a %s folder", (kind) => {
  it("lists only the job's changes, with only its lines, in a tree that was dirty", async () => {
    const project = createProject(kind, { a: "a\n", b: "b\n", c: "c\n", d: "d\n" });
    project.write({ a: "a\nuser\n", b: "b\nuser\n", untracked: "u\n" });
    const job = project.startJob();
    await job.command("echo job >> a");
    project.write({ c: "the user types on\n", note: "n\n" });
    await job.edit({ "src/new": "new\n" });
    await job.command("rm d");
    const { changes, diff, diffStat } = await job.finish();
    const flags = { ignored: false, undoable: true };
    expect(changes).toEqual([
      { path: "a", kind: "modified", byCommand: true, ...flags },
      { path: "d", kind: "deleted", byCommand: true, ...flags },
      { path: "src/new", kind: "created", byCommand: false, ...flags },
    ]);
    expect(diff({ path: "a" })).toBe("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1,3 @@\n a\n user\n+job\n");
    expect(diffStat()).toBe("a | +1 -0\nd | +0 -1\nsrc/new | +1 -0\n3 files changed, +2 -1");
  });

  it("lists, undoes and redoes renames, modes, links, binary files, odd names and swapped kinds", async () => {
    const odd = ["отчёт 1.txt", '数"据.txt', ":(top)x", "line\nbreak", "__proto__"];
    const files = {
      p: "p\n",
      "m -> n": "m\n",
      run: "#!/bin/sh\n",
      blob: Buffer.from([0, 255]),
      "dir/x": "x",
      file: "f",
    };
    const project = createProject(kind, { ...files, ...Object.fromEntries(odd.map((name) => [name, "old\n"])) });
    const before = project.snapshot();
    const job = project.startJob();
    await job.command(() => {
      project.sh("mv p q; chmod +x run; printf x >> blob; rm -r dir file; ln -s q dir; mkdir file; echo y > file/y");
      for (const name of odd) fs.writeFileSync(project.at(name), "new\n");
    });
    await job.finish();
    expect(await job.listed()).toEqual({
      ...Object.fromEntries(odd.map((name) => [name, "modified"])),
      ...{ p: "deleted", q: "created", run: "modified", blob: "modified" },
      ...{ dir: "created", "dir/x": "deleted", file: "deleted", "file/y": "created" },
    });
    const after = project.snapshot();
    expect(await job.undo()).toMatchObject({ conflicts: [], not_undoable: [] });
    expect(project.snapshot()).toEqual(before);
    expect(await job.redo()).toMatchObject({ conflicts: [], not_undoable: [] });
    expect(project.snapshot()).toEqual(after);
  });

  it("sees no change in a file that was touched, or changed and changed back", async () => {
    const project = createProject(kind, { a: "a\n", b: "b\n", c: "c\n" });
    const job = project.startJob();
    await job.edit({ a: "passing\n" });
    await job.command("echo a > a; touch c; echo x > b; echo t > temporary");
    await job.command("echo b > b; rm temporary");
    expect((await job.finish()).changes).toEqual([]);
    expect(fs.readdirSync(join(job.folder, "blobs"))).toEqual([]);
  });

  it("sees a write of the same size straight after another", async () => {
    const project = createProject(kind, { a: "0" });
    const job = project.startJob();
    for (const digit of ["1", "2", "3"]) {
      await job.command(() => project.write({ a: digit }));
      expect((await job.changeSet()).versions("a")).toEqual({ before: "0", after: digit });
    }
  });

  it("keeps a user's edit between two of the job's out of the diff and safe from undo", async () => {
    const project = createProject(kind, { a: numbered(30) });
    const job = project.startJob();
    await job.edit({ a: numbered(30, { 2: "job" }) });
    project.write({ a: numbered(30, { 2: "job", 15: "user" }) });
    await job.command(() => project.write({ a: numbered(30, { 2: "job", 15: "user", 28: "job too" }) }));
    const diff = (await job.finish()).diff();
    expect(diff.match(/^[-+][^-+].*/gm)).toEqual(["-line 2", "+job", "-line 28", "+job too"]);
    expect((await job.undo()).restored).toEqual(["a"]);
    expect(project.read("a")).toBe(numbered(30, { 15: "user" }));
  });

  it("lists a changed secret without saving it, and keeps nothing but the changes once closed", async () => {
    const project = createProject(kind, { ".env": "TOKEN=hush", a: "a\n" });
    project.write({ "node_modules/x/index.js": "dependency", draft: "a private draft" });
    const job = project.startJob();
    await job.command("echo whisper >> .env; echo b > a; echo more >> node_modules/x/index.js");
    expect(job.savedText()).not.toMatch(/hush|whisper|dependency/);
    const { changes } = await job.finish();
    expect(changes.map(({ path, undoable }) => [path, undoable])).toEqual([
      [".env", false],
      ["a", true],
    ]);
    expect(job.savedText()).not.toContain("draft");
    expect(await job.undo()).toMatchObject({ restored: ["a"], not_undoable: [".env"] });
  });

  it("restores a small ignored database and leaves build output unlisted", async () => {
    const project = createProject(kind, { ".gitignore": "dist/\nlib/\ndata/\n*.sqlite*\nlogs/*\n!logs/keep\n" });
    project.write({ "dev.sqlite": "rows", "data/more.db": "rows", "dist/old.js": "old" });
    const job = project.startJob();
    await job.command(`echo x >> dev.sqlite; echo x > dev.sqlite-wal; rm data/more.db; echo new > dist/old.js
      mkdir lib logs __pycache__; touch logs/keep __pycache__/a.pyc; for n in $(seq 50); do touch lib/$n dist/$n; done`);
    await job.command("for n in $(seq 50); do echo again > lib/$n; done");
    const { changes } = await job.finish();
    expect(changes.map(({ path, ignored }) => [path, ignored])).toEqual([
      ["data/more.db", true],
      ["dev.sqlite", true],
      ["dev.sqlite-wal", true],
      ["logs/keep", false],
    ]);
    await job.undo();
    expect(["dev.sqlite", "data/more.db", "dev.sqlite-wal"].map(project.read)).toEqual(["rows", "rows", null]);
  });

  it("knows whether the tree is as a command left it, whoever touched it", async () => {
    const project = createProject(kind, { a: "a\n" });
    const job = project.startJob();
    expect(await job.journal.treeUnchangedSince(job.journal.mark())).toBe(false);
    await job.command("true");
    const mark = job.journal.mark();
    const unchanged = () => job.journal.treeUnchangedSince(mark);
    expect(await unchanged()).toBe(true);
    project.write({ new: "" });
    expect(await unchanged()).toBe(false);
    project.write({ new: null });
    expect(await unchanged()).toBe(true);
    project.write({ a: "user\n" });
    await job.edit({ a: "job\n" });
    await job.edit({ a: "user\n" });
    expect(await unchanged()).toBe(false);
  });
});

it("writes nothing until the first write or command, and then only private files", async () => {
  const project = createProject("large", { a: "a\n" });
  const idle = project.startJob();
  expect((await idle.finish()).diff()).toBe("");
  expect(fs.existsSync(idle.folder)).toBe(false);
  const job = project.startJob();
  await job.command("echo b > a");
  for (const path of ["", ...Object.keys(folderAt(job.folder, {}).snapshot())]) {
    expect(fs.statSync(join(job.folder, path)).mode & 0o077, path).toBe(0);
  }
});

it("works when git is not installed", async () => {
  const project = createProject("small", { a: "a\n" });
  const job = project.startJob({ env: { PATH: "" } });
  await job.command(() => project.write({ a: "b\n" }));
  await job.undo();
  expect(project.read("a")).toBe("a\n");
});

it("never takes the files of a crowded ignored folder for new ones", async () => {
  const project = createProject("small", { ".gitignore": "photos/\n" });
  project.sh("mkdir photos; for n in $(seq 205); do echo $n > photos/$n; done");
  const job = project.startJob();
  await job.command("rm photos/1?? photos/??");
  expect(await job.listed()).toEqual({});
});

it("leaves alone a Python environment of any name", async () => {
  const project = createProject("plain", { "env/pyvenv.cfg": "", "env/bin/tool": "installed" });
  const job = project.startJob();
  await job.command("touch env/bin/other");
  expect(job.savedText()).not.toContain("installed");
  expect(await job.listed()).toEqual({});
});

it("does not take another spelling of a file for a new one", async () => {
  const project = createProject("small", { readme: "r", other: "o" });
  const job = project.startJob();
  // A hard link stands in for a disk that ignores case.
  await job.command("ln readme README 2>/dev/null; mv other another");
  expect(await job.listed()).toEqual({ other: "deleted", another: "created" });
});

it("refuses a tool's write to a huge file, and lists a command's as not undoable", async () => {
  const project = createProject("small");
  project.write({ huge: "" });
  fs.truncateSync(project.at("huge"), CHANGE_LIMITS.fileBytes + 1);
  const job = project.startJob();
  expect(await job.journal.beforeWrite(["huge"])).toMatchObject({ code: "cannot_save" });
  await job.command("echo small > huge");
  expect((await job.finish()).changes).toMatchObject([{ path: "huge", kind: "modified", undoable: false }]);
  expect((await job.undo()).not_undoable).toEqual(["huge"]);
});

it("stops writes and commands when the old bytes cannot be saved", async () => {
  const project = createProject("plain", { a: "a\n" });
  const { journal } = project.startJob({ folder: project.at("a/job") });
  expect(await journal.beforeWrite(["a"])).toMatchObject({ code: "cannot_save" });
  expect(await journal.beforeCommand()).toMatchObject({ code: "cannot_save" });
});

it("reports a workspace that was deleted mid-job", async () => {
  const project = createProject("small", { a: "a\n" });
  const job = project.startJob();
  await job.edit({ a: "b\n" });
  await job.command(() => fs.rmSync(project.root, { recursive: true }));
  expect(await job.journal.beforeCommand()).toMatchObject({ code: "workspace_missing" });
  expect(await job.listed()).toEqual({ a: "modified" });
});

describe("the stored format", () => {
  const line =
    '{"format":1,"id":0,"steps":[{"path":"l","before":null,"after":{"type":"link","target":"t"},"by":"tool","ignored":false}],"createdFolders":[]}';
  const readText = (text) => {
    const project = createProject("plain", { "changes.jsonl": text });
    return readChanges(project.root);
  };

  it("reads version 1, also around a line that was cut short", async () => {
    expect(await readText(`\n{"form\n${line}\n${line.slice(0, 40)}`)).toMatchObject({ changes: [{ path: "l" }] });
  });

  it.each([
    ["newer_format", line.replace('"format":1', '"format":2')],
    ["damaged_record", line.replace('"path":"l"', '"path":"../l"')],
    ["damaged_record", "garbage"],
  ])("answers %s for %s", async (code, text) => {
    expect(await readText(text)).toMatchObject({ ok: false, code });
  });
});
