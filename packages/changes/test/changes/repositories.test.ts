import { describe, expect, it } from "vitest";
import { createProject, folderAt, GIT_KINDS } from "./project.js";

async function expectExactUndo(tree, job, script, listed) {
  const before = tree.snapshot();
  await job.command(script);
  await job.finish();
  expect(await job.listed()).toEqual(listed);
  expect(await job.undo()).toMatchObject({ conflicts: [], not_undoable: [] });
  expect(tree.snapshot()).toEqual(before);
}

describe.each(GIT_KINDS)("in a %s repository", (kind) => {
  it("takes clean files from git without saving them", async () => {
    const project = createProject(kind, { a: "committed text\n" });
    const job = project.startJob();
    await job.command("true");
    expect(job.savedText()).not.toContain("committed text");
    await expectExactUndo(project, job, "rm a", { a: "deleted" });
  });

  it("is not misled by a user who stages, commits and switches branch between commands", async () => {
    const project = createProject(kind, { a: "a\n", b: "b\n", c: "c\n" });
    project.sh("git switch -qc other; echo other > b; echo o > only; git add -A; git commit -qm o; git switch -q main");
    const job = project.startJob();
    await job.command("echo job > a");
    project.sh("git switch -q other; git add a; git commit -qm mine");
    await job.command("echo job > b; echo job > c; git add c; git commit -qm during");
    const { versions } = await job.finish();
    expect(await job.listed()).toEqual({ a: "modified", b: "modified", c: "modified" });
    expect(["a", "b", "c"].map((path) => versions(path).before)).toEqual(["a\n", "other\n", "c\n"]);
  });

  it("does not blame a command for a checkout while it ran", async () => {
    const project = createProject(kind, { a: "a\n", b: "b\n", gone: "g\n" });
    project.sh("git switch -qc other; echo other > b; rm gone; git commit -qam o; git switch -q main");
    project.commit();
    const job = project.startJob();
    await job.command("echo job > a; git switch -q other");
    expect((await job.finish()).unattributed).toEqual(["b", "gone"]);
    expect(await job.undo()).toMatchObject({ restored: ["a"], skipped: ["b", "gone"] });
    expect(project.read("b")).toBe("other\n");
  });

  it("restores the bytes on disk, not git's, under autocrlf and filters", async () => {
    const project = createProject(kind, { ".gitattributes": "*.up filter=case\n" });
    project.sh("git config core.autocrlf true; git config filter.case.clean 'tr a-z A-Z'");
    project.write({ crlf: "a\r\nb\r\n", lf: "a\nb\n", mixed: "a\r\nb\n", "x.up": "MiXed\n" });
    project.commit();
    const listed = { crlf: "modified", lf: "deleted", "x.up": "modified" };
    await expectExactUndo(project, project.startJob(), "echo x > crlf; rm lf; touch mixed; echo x > x.up", listed);
  });

  it("never restores mixed line endings wrongly", async () => {
    const project = createProject(kind, { ".gitattributes": "* text=auto\n", mixed: "a\r\nb\n" });
    const job = project.startJob();
    await job.command("echo x > mixed");
    const { not_undoable } = await job.undo();
    expect([not_undoable, project.read("mixed")]).toEqual(kind === "small" ? [[], "a\r\nb\n"] : [["mixed"], "x\n"]);
  });

  it("follows files that git is told not to look at, and tracked files in ignored folders", async () => {
    const project = createProject(kind, { assumed: "a\n", skipped: "s\n", "dist/kept": "k\n" });
    project.write({ ".gitignore": "dist/\n" });
    project.sh("git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped");
    project.write({ assumed: "local\n" });
    const listed = { assumed: "modified", skipped: "modified", "dist/kept": "modified" };
    await expectExactUndo(project, project.startJob(), "echo x | tee assumed skipped dist/kept", listed);
  });

  it("reports files in submodules and nested repositories by path", async () => {
    const project = createProject("small", { a: "a\n" });
    project.git(
      "submodule",
      "-q",
      "add",
      project.create("library", kind, { x: "x\n", ".gitignore": "dist\n" }).root,
      "sub",
    );
    folderAt(project.at("sub"), project.env).commit();
    project.sh("mkdir nested; cd nested; git init -q; echo n > n");
    const script = "echo y > sub/x; echo y > sub/new; mkdir sub/dist; touch sub/dist/o; rm nested/n";
    const job = project.startJob();
    await job.command(script);
    expect(await job.listed()).toEqual({ "sub/x": "modified", "sub/new": "created", "nested/n": "deleted" });
    await job.undo();
    expect(["sub/x", "sub/new", "nested/n"].map(project.read)).toEqual(["x\n", null, "n\n"]);
  });

  it("works in a linked worktree, with a split index", async () => {
    const project = createProject(kind, { a: "a\n" });
    project.git("worktree", "add", "-q", "../linked");
    const linked = folderAt(`${project.home}/linked`, project.env);
    linked.commit();
    linked.git("update-index", "--split-index");
    await expectExactUndo(linked, project.startJob({ root: linked.root }), "echo b > a", { a: "modified" });
  });

  it("works in a sub-folder, under the ignore rules from above", async () => {
    const project = createProject(kind, { ".gitignore": "dist/\n*.log\n", outside: "o\n", "app/a": "a\n" });
    if (kind === "large") project.sh("mv filler app/");
    project.commit();
    const job = project.startJob({ root: project.at("app") });
    await job.edit({ "x.log": "" });
    await job.command("echo b > a; echo b > ../outside; mkdir dist; touch dist/x");
    expect((await job.finish()).changes).toMatchObject([
      { path: "a", undoable: true },
      { path: "x.log", ignored: true },
    ]);
  });

  it.each(["sha1", "sha256"])("works before the first commit, with %s objects", async (format) => {
    const project = createProject(kind, { a: "a\n" });
    project.sh(`rm -rf .git; git init -q --object-format=${format}; git add -A`);
    await expectExactUndo(project, project.startJob(), "echo b > a; echo c > c", { a: "modified", c: "created" });
  });
});

it("disregards a repository above that ignores the whole workspace", async () => {
  const project = createProject("small", { ".gitignore": "*\n", "notes/a": "a\n" });
  const job = project.startJob({ root: project.at("notes") });
  await job.edit({ b: "" });
  await job.command("echo b > a");
  expect((await job.finish()).changes.map(({ ignored }) => ignored)).toEqual([false, false]);
});
