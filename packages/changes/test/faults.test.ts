import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { readChanges, recoverJournal, redoChanges, undoChanges } from "../src/index.js";
import { fill, smallDisk } from "./disks.js";
import { createProject, NOTHING, ok } from "./project.js";

/** A draft with every kind of change, and the folder before and after it is applied. */
async function drafted(root = undefined, size = 1) {
  const text = (letter, times = 1) => letter.repeat(size * times);
  const project = createProject({ a: text("a"), b: text("b"), "old/c": text("c"), z: text("z") }, root);
  project.sh("chmod 700 old; chmod 600 b");
  const before = project.snapshot();
  const draft = project.startDraft();
  const files = { a: text("A", 2), b: text("B", 2), "old/c": null, "new/d": text("D"), z: text("Z", 2) };
  await draft.command(files, { removeFolders: ["old"] });
  const trial = project.startJob();
  ok(await trial.apply(draft));
  const after = project.snapshot();
  await trial.undo();
  return { project, draft, before, after };
}

describe("kill -9", () => {
  /** Set to 1 to die at every point. */
  const STRIDE = Number(process.env.UNDERSTUDY_KILL_STRIDE ?? 7);
  const diesIn = (action, job, draft, nth) => {
    const program = fileURLToPath(new URL("doomed.ts", import.meta.url));
    const args = [
      "--import=tsx",
      "--conditions=understudy-source",
      program,
      action,
      job.root,
      job.folder,
      draft.folder,
      nth,
    ];
    const { signal, status } = spawnSync(process.execPath, args, { stdio: "inherit" });
    expect(signal ?? status).toBeOneOf(["SIGKILL", 0]);
    return signal !== null;
  };

  it("during apply: undo takes back what was written, and another apply completes it", {
    timeout: 600_000,
  }, async () => {
    const { project, draft, before, after } = await drafted();
    const partial = new Set();
    for (
      let nth = 20, job = project.startJob();
      diesIn("apply", job, draft, nth);
      nth += STRIDE, job = project.startJob()
    ) {
      const now = project.snapshot();
      const written = ["a", "b", "new/d", "old/c", "z"].filter((path) => now[path] !== before[path]);
      expect((await job.changeSet()).standing).toEqual(written);
      if (written.length > 0 && written.length < 5) partial.add(nth % 2);
      if (nth % 2 === 0 && written.length > 0) {
        expect(await job.undo()).toEqual({ ...NOTHING, restored: written });
        expect(project.snapshot()).toEqual(before);
      }
      ok(await job.apply(draft));
      expect(project.snapshot()).toEqual(after);
      await job.undo();
      expect(project.snapshot()).toEqual(before);
    }
    expect(partial.size).toBe(2);
  });

  it("during undo: no staged file stays, and it can be redone or finished", { timeout: 600_000 }, async () => {
    const { project, draft, before, after } = await drafted();
    const job = project.startJob();
    ok(await job.apply(draft));
    for (let nth = 1; diesIn("undo", job, draft, nth); nth += STRIDE) {
      ok(await recoverJournal(job.folder));
      expect(Object.keys(project.snapshot()).join()).not.toContain(".understudy");
      if (nth % 2 === 0) {
        await job.undo();
        expect(project.snapshot()).toEqual(before);
      }
      await job.redo();
      expect(project.snapshot()).toEqual(after);
    }
    expect(project.snapshot()).toEqual(before);
  });
});

it.for(["tree", "journal", "both"])(
  "with the disk of the %s full, succeeds wholly or says that it failed",
  async (where, { skip }) => {
    const disk = smallDisk();
    skip(!disk);
    const { project, draft, before, after } = await drafted(
      where === "journal" ? undefined : join(disk, "project"),
      5000,
    );
    const seen = new Set();
    for (let pages = 0; pages < 40; pages++) {
      const job = project.startJob(where === "tree" ? undefined : join(disk, "journal"));
      const expectHonest = (action, outcome, wanted, ifFailed) => {
        seen.add(`${action} ${outcome.ok}`);
        if (!outcome.ok) expect(outcome.message).toContain("ENOSPC");
        if (outcome.ok || ifFailed) expect(project.snapshot()).toEqual(outcome.ok ? wanted : ifFailed);
        expect(Object.keys(project.snapshot()).join()).not.toContain(".understudy");
      };
      let free = fill(disk, pages);
      expectHonest("apply", await job.apply(draft), after, before);
      free();
      ok(await job.apply(draft));
      free = fill(disk, pages % 4);
      expectHonest("undo", await undoChanges(job), before);
      free();
      await job.undo();
      expect(project.snapshot()).toEqual(before);
      free = fill(disk, pages % 8);
      expectHonest("redo", await redoChanges(job), after);
      free();
      await job.undo();
      expect(project.snapshot()).toEqual(before);
      rmSync(job.folder, { recursive: true });
    }
    expect([...seen]).toEqual(expect.arrayContaining(["apply true", "apply false", "undo true", "redo true"]));
  },
);

it("finds a journal that is cut at any byte, or has lost a file", async () => {
  const project = createProject({ a: "old a", b: "old b" });
  const job = project.startJob();
  await job.edit({ a: "new a" });
  await job.edit({ b: "new b" });
  await job.finish();
  const [after, elsewhere] = [project.snapshot(), createProject({ a: "old a", b: "old b" })];
  const application = elsewhere.startJob();
  for (const name of ["changes.jsonl", "length"]) {
    const [file, whole] = [join(job.folder, name), readFileSync(join(job.folder, name))];
    for (let length = -1; length < whole.length; length++) {
      if (length < 0) rmSync(file);
      else writeFileSync(file, whole.subarray(0, length));
      const outcomes = [
        readChanges(job.folder),
        undoChanges(job),
        redoChanges(job),
        application.apply(job),
        recoverJournal(job.folder),
      ];
      expect((await Promise.all(outcomes)).map(({ code }) => code)).toEqual(Array(5).fill("damaged_record"));
    }
    writeFileSync(file, whole);
  }
  expect(project.snapshot()).toEqual(after);
  expect(await job.undo()).toEqual({ ...NOTHING, restored: ["a", "b"] });
  rmSync(job.folder, { recursive: true });
  for (const outcome of [undoChanges(job), redoChanges(job), application.apply(job)])
    expect((await outcome).code).toBe("no_journal");
});

it("goes on after a line that was torn before it counted", async () => {
  const project = createProject({ a: "old" });
  const job = project.startJob();
  await job.edit({ a: "new" });
  writeFileSync(join(job.folder, "changes.jsonl"), '\n{"format":2,"begin":"wri', { flag: "a" });
  await job.edit({ b: "new" });
  expect(await job.undo()).toEqual({ ...NOTHING, restored: ["a", "b"] });
});

it.each([null, "", "ne", "bad"])("writes nothing from saved contents that have become %j", async (damage) => {
  const project = createProject({ a: "old a", b: "old b" });
  const job = project.startJob();
  await job.edit({ a: "new a", b: "new b" });
  await job.undo(["b"]);
  for (const file of readdirSync(`${job.folder}/blobs`).map((name) => `${job.folder}/blobs/${name}`)) {
    if (damage === null) rmSync(file);
    else writeFileSync(file, damage);
  }
  const { changes, diff } = await job.changeSet();
  expect(changes.map(({ undoable }) => undoable)).toEqual([false, false]);
  expect(diff()).toContain("missing or damaged");
  expect(await job.undo()).toEqual({ ...NOTHING, not_undoable: ["a"] });
  expect(await job.redo()).toEqual({ ...NOTHING, not_undoable: ["b"] });
  expect(await project.startJob().apply(job)).toMatchObject({ code: "not_saved" });
  expect(["a", "b"].map(project.read)).toEqual(["new a", "old b"]);
});
