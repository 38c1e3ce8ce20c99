import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { createProject, NOTHING, numbered, ok } from "./project.js";

it("merges with the user's edits byte for byte, and can be undone and applied again", async () => {
  const latin = (edits) => Buffer.from(numbered(20, edits).replaceAll("\n", "\xe9\r\n").trimEnd(), "latin1");
  const project = createProject({ a: latin({}), "old/gone": "g", run: "r\n", file: "f" });
  project.sh("chmod 700 old");
  const start = project.snapshot();
  const job = project.startDraft();
  await job.edit({ a: latin({ 2: "job" }), "new/b": "b" });
  await job.command(
    { "old/gone": null, file: null, "file/x": "", run: { bytes: Buffer.from("r\n"), mode: 0o755 } },
    { removeFolders: ["old"], createFolders: ["empty/inner"] },
  );
  await job.finish();
  expect(project.snapshot()).toEqual(start);
  project.write({ a: latin({ 18: "user" }), run: "user\n" });
  const before = project.snapshot();
  const application = project.startJob();
  const applied = ["a", "file", "file/x", "new/b", "old/gone", "run"];
  expect(await application.apply(job)).toEqual({ ok: true, applied, skipped: [] });
  const after = project.snapshot();
  expect(Object.keys(after)).toEqual(["a", "empty", "empty/inner", "file", "file/x", "new", "new/b", "run"]);
  expect(after.a.slice(4)).toBe(latin({ 2: "job", 18: "user" }).toString("latin1"));
  expect(after.run).toBe("755 user\n");
  expect(await application.apply(job)).toMatchObject({ ok: true, applied: [] });
  for (let round = 0; round < 2; round++) {
    expect((await application.changeSet()).standing).toEqual(applied);
    expect(await application.undo()).toEqual({ ...NOTHING, restored: applied });
    expect(project.snapshot()).toEqual(before);
    expect((await application.changeSet()).standing).toEqual([]);
    expect(await application.redo()).toEqual({ ...NOTHING, restored: applied });
    expect(project.snapshot()).toEqual(after);
    await application.undo();
    ok(await application.apply(job));
    expect(project.snapshot()).toEqual(after);
  }
});

it("writes nothing when any file conflicts", async () => {
  const project = createProject({ fine: "f", lines: numbered(5), deleted: "d", edited: "e", "dir/x": "x" });
  const job = project.startDraft();
  await job.edit({
    fine: "job",
    lines: numbered(5, { 3: "job" }),
    deleted: null,
    edited: "job",
    both: "job",
    "dir/y": "job",
  });
  project.write({ lines: numbered(5, { 3: "user" }), deleted: "user", edited: null, both: "user" });
  project.sh("mv dir elsewhere; ln -s elsewhere dir");
  const before = project.snapshot();
  const application = project.startJob();
  const conflicts = ["both", "deleted", "dir/y", "edited", "lines"];
  expect(await application.apply(job)).toMatchObject({ code: "conflict", conflicts });
  expect(project.snapshot()).toEqual(before);
  expect(existsSync(application.folder)).toBe(false);
});

it("leaves out what is not accepted", async () => {
  const project = createProject();
  const job = project.startDraft();
  await job.edit({ note: "tool" });
  await job.command({ "src/a": "a", "out/lock": "l" });
  const accepts = (path, by) => by === "tool" || path.startsWith("src");
  expect(await project.startJob().apply(job, accepts)).toEqual({
    ok: true,
    applied: ["note", "src/a"],
    skipped: ["out/lock"],
  });
  expect(Object.keys(project.snapshot())).toEqual(["note", "src", "src/a"]);
});

it("applies onto a draft, whose journal keeps who wrote what and goes on", async () => {
  const project = createProject({ a: "a\n", gone: "g" });
  const start = project.snapshot();
  const first = project.startDraft();
  await first.edit({ a: "one\n", both: "tool" });
  await first.command({ gone: null, both: "command" });
  const second = project.startDraft();
  ok(await second.apply(first));
  await second.edit({ a: "two\n" });
  expect((await second.finish()).changes.map(({ path, byCommand }) => [path, byCommand])).toEqual([
    ["a", false],
    ["both", true],
    ["gone", true],
  ]);
  expect(project.snapshot()).toEqual(start);
  expect(await project.startJob().apply(second, (_, by) => by === "tool")).toMatchObject({ skipped: ["gone"] });
  expect(["a", "both"].map(project.read)).toEqual(["two\n", "command"]);
});
