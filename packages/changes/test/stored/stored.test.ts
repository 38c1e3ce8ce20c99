// The fixtures of format 1 were written by the first release. `{home}` stands for the folder that held the project.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { readChanges, recoverJournal, undoChanges } from "../../src/index.js";
import { createProject, folderAt, NOTHING, ok } from "../project.js";

function fixture(name) {
  const bytes = readFileSync(new URL(`fixtures/${name}`, import.meta.url));
  return JSON.parse(name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
}

function opened({ journal }, tree) {
  const project = createProject();
  project.restore(tree);
  const job = project.startJob();
  const entries = Object.entries(journal).map(([path, entry]) => [path, entry.replaceAll("{home}", project.home)]);
  folderAt(job.folder).restore(Object.fromEntries(entries));
  return { project, job };
}

const [finished, undone, applied] = ["finished", "undone", "applied"].map((name) => fixture(`format-1-${name}.json`));

it("format 1: shows, diffs, undoes and redoes a finished job as the first release did", async () => {
  const { project, job } = opened(finished, finished.after);
  ok(await recoverJournal(job.folder));
  const { changes, unattributed, diff, diffStat } = await job.changeSet();
  expect(finished).toMatchObject({ changes, unattributed, diff: diff(), diffStat: diffStat() });
  expect(await undoChanges({ ...job, inScope: (path) => !path.startsWith("docs") })).toEqual(undone.report);
  expect(project.snapshot()).toEqual(undone.after);
  expect(await job.undo(["branch", "docs"])).toEqual({ ...NOTHING, restored: ["branch", "docs/d"] });
  expect(project.read("branch")).toBe("m\n");
  await job.redo();
  expect(project.snapshot()).toEqual(finished.after);
});

it("format 1: redoes an undo, and undoes an apply with the file that it had staged", async () => {
  const first = opened(undone, undone.after);
  expect((await first.job.changeSet()).standing).toEqual([".env", "docs/d"]);
  expect(await first.job.redo()).toEqual({ ...NOTHING, restored: undone.report.restored });
  expect(first.project.snapshot()).toEqual(finished.after);
  const second = opened(applied, { ...applied.after, ".understudy-ca978112ca1bbdca": "600 hal" });
  expect(await second.job.undo()).toEqual({ ...NOTHING, restored: applied.outcome.applied });
  expect(second.project.snapshot()).toEqual(applied.before);
});

it("format 1: applies a job", async () => {
  const { project, job } = opened(finished, applied.before);
  expect(await project.startJob().apply(job, (path) => path !== ".env")).toEqual(applied.outcome);
  expect(project.snapshot()).toEqual(applied.after);
});

it("format 1: finds a log that is cut at any byte or missing", async () => {
  const { job } = opened(finished, finished.after);
  const file = join(job.folder, "changes.jsonl");
  const whole = readFileSync(file);
  for (let length = -1; length < whole.length; length++) {
    if (length < 0) rmSync(file);
    else writeFileSync(file, whole.subarray(0, length));
    expect([(await readChanges(job.folder)).code, (await undoChanges(job)).code]).toEqual(
      Array(2).fill("damaged_record"),
    );
  }
});

/** File times cannot be stored, so what the job did before it died is done again. */
async function killed(name, prepare = "") {
  const stored = fixture(name);
  const { project, job } = opened(stored, { ...stored.before, done: "644 job\n" });
  project.sh(prepare);
  for (const file of readdirSync(`${job.folder}/scratch`).filter((file) => file.startsWith("pending-"))) {
    const pending = JSON.parse(readFileSync(`${job.folder}/scratch/${file}`));
    writeFileSync(`${job.folder}/scratch/${file}`, JSON.stringify({ ...pending, startedAt: Date.now() }));
  }
  project.sh(stored.script);
  writeFileSync(`${job.folder}/scratch/alive`, "\n");
  // File times move in ticks.
  await setTimeout(30);
  return { project, job, before: stored.before };
}

it("format 1: undoes a killed write, and the file that it had staged", async () => {
  const { project, job, before } = await killed("format-1-killed-write.json");
  expect((await job.undo()).restored).toEqual(["a", "b.1655712102", "done"]);
  expect(project.snapshot()).toEqual(before);
});

const COMMIT = "echo b > b; git init -q; git add -A; echo dirty > b";

it.each([
  ["plain.json", ""],
  ["small.json", COMMIT],
  ["large.json.gz", `mkdir filler; for n in $(seq 401); do : > filler/$n; done; ${COMMIT}`],
])("format 1: tells a killed command's changes from the user's later ones (%s)", async (name, prepare) => {
  const { project, job } = await killed(`format-1-killed-command-${name}`, prepare);
  project.sh("echo user >> b; echo user > c; echo user > later");
  ok(await recoverJournal(job.folder));
  ok(await recoverJournal(job.folder));
  expect(readdirSync(job.folder)).toEqual(["blobs", "changes.jsonl", "length"]);
  expect(await job.listed()).toEqual({ a: "modified", done: "created", "n/new": "created", "x/gone": "deleted" });
  expect((await job.changeSet()).diff()).toContain("-a\n+job\n");
  expect((await job.undo()).skipped).toEqual(["b", "c"]);
  expect(["a", "b", "c", "x/gone", "n/new", "later"].map(project.read)).toEqual([
    "a\n",
    "job\nuser\n",
    "user\n",
    "g\n",
    null,
    "user\n",
  ]);
  await job.undo(["b"]);
  expect(project.read("b")).toBe("dirty\n");
  await job.redo();
  expect(["a", "b"].map(project.read)).toEqual(["job\n", "job\nuser\n"]);
});

it("format 2: shows, redoes and undoes a journal whose last write was killed", async () => {
  const stored = fixture("format-2.json");
  const { project, job } = opened(stored, stored.tree);
  const { changes, standing, diff } = await job.changeSet();
  expect({ changes, standing, diff: diff() }).toEqual(stored.shown);
  expect((await job.redo()).restored).toEqual(["run"]);
  await job.undo();
  expect(project.snapshot()).toEqual(stored.before);
});

it("refuses a newer format", async () => {
  const { job } = opened({ journal: { "changes.jsonl": '600 \n{"format":3}' } }, {});
  expect(await readChanges(job.folder)).toMatchObject({ code: "newer_format" });
});
