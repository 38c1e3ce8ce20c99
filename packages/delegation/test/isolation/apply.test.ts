import { applyChanges } from "@understudy/changes";
import { createPathPolicy } from "@understudy/policy";
import { expect, it } from "vitest";
import { createProject, numbered, ok } from "../../../changes/test/changes/project.js";
import { createCopy, removeCopy } from "../../src/isolation/index.js";

/** Runs a job on a copy, and removes the copy. */
async function isolated(project, work, scope) {
  const folder = `${project.home}/copy`;
  const copy = ok(await createCopy({ ...project, folder, paths: createPathPolicy(), mounted: true }));
  const job = project.startJob({ root: copy.root, origin: copy.origin, scope });
  await work(job);
  await job.finish();
  ok(await removeCopy(folder));
  const application = project.startJob();
  const apply = () =>
    applyChanges({ from: job.folder, root: project.root, folder: application.folder, paths: job.paths });
  return { apply, application };
}

it("merges with the user's edits byte for byte, and can be undone and applied again", async () => {
  const latin = (edits) => Buffer.from(numbered(20, edits).replaceAll("\n", "\xe9\r\n").trimEnd(), "latin1");
  const project = createProject("small", { a: latin({}), "old/gone": "g", run: "r\n", file: "f" });
  const { apply, application } = await isolated(project, async (job) => {
    await job.edit({ a: latin({ 2: "job" }), "new/b": "b" });
    await job.command("rm -r old file; chmod +x run; mkdir file; touch file/x");
  });
  project.write({ a: latin({ 18: "user" }), run: "user\n" });
  const before = project.snapshot();
  expect(await apply()).toEqual({
    ok: true,
    applied: ["a", "file", "file/x", "new/b", "old/gone", "run"],
    skipped: [],
  });
  const after = project.snapshot();
  expect(after.a.slice(7)).toBe(latin({ 2: "job", 18: "user" }).toString("latin1"));
  expect(after.run).toMatch(/^1007\d\d user\n$/);
  expect(await apply()).toMatchObject({ ok: true, applied: [] });
  await application.undo();
  expect(project.snapshot()).toEqual(before);
  ok(await apply());
  expect(project.snapshot()).toEqual(after);
  await application.undo();
  expect(project.snapshot()).toEqual(before);
});

it("writes nothing when any file conflicts", async () => {
  const project = createProject("small", { fine: "f", lines: numbered(5), deleted: "d", edited: "e", "dir/x": "x" });
  const { apply } = await isolated(project, (job) =>
    job.edit({
      fine: "job",
      lines: numbered(5, { 3: "job" }),
      deleted: null,
      edited: "job",
      both: "job",
      "dir/y": "job",
    }),
  );
  project.write({ lines: numbered(5, { 3: "user" }), deleted: "user", edited: null, both: "user" });
  project.sh("mv dir elsewhere; ln -s elsewhere dir");
  const before = project.snapshot();
  expect(await apply()).toMatchObject({ code: "conflict", conflicts: ["both", "deleted", "dir/y", "edited", "lines"] });
  expect(project.snapshot()).toEqual(before);
});

it("takes back what it wrote when a later write fails", async () => {
  const project = createProject("small", { a: "a", "z/b": "b" });
  const { apply, application } = await isolated(project, (job) => job.edit({ a: "job", "n/new": "job", "z/b": "job" }));
  // A folder where the file would be staged fails the write for any user.
  project.sh(
    `mkdir z/.understudy-$(${process.execPath} -p "crypto.createHash('sha256').update('z/b').digest('hex').slice(0,16)")`,
  );
  const before = project.snapshot();
  expect(await apply()).toMatchObject({ ok: false, code: "apply_failed" });
  expect(project.snapshot()).toEqual(before);
  expect(await application.listed()).toEqual({});
});

it("leaves out a command's changes outside the scope and to ignored files, by the original's rules", async () => {
  const project = createProject("small", { "src/dist/tracked": "t", lock: "l" });
  project.write({ ".git/info/exclude": "dist/\n*.log\n" });
  project.sh("git init -q ..; echo '*' > ../.git/info/exclude");
  const script = "echo job | tee src/a src/dist/tracked src/x.log lock; mkdir dist; touch dist/out";
  const { apply } = await isolated(project, (job) => job.command(script), ["src"]);
  expect(await apply()).toEqual({ ok: true, applied: ["src/a", "src/dist/tracked"], skipped: ["lock", "src/x.log"] });
});
