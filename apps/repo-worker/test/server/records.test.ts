import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BROKEN_SUM, CHECK, FIXED_SUM, SUM_PROJECT } from "../support/project.js";
import { everythingUnder, serve, setStage } from "../support/stage.js";
import { finish, fixSum, gate, read, write } from "../support/steps.js";

const WRITE = { objective: "Fix sum.", mode: "write" };
const within = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];
const recordOf = ({ stateDir }, { job_id }) => join(stateDir, "jobs", job_id);

function age(stage, jobs, days) {
  const then = new Date(Date.now() - days * 86_400_000);
  for (const path of jobs.flatMap((job) => within(recordOf(stage, job)))) utimesSync(path, then, then);
}

test("a record is private, and holds what changed but no copy of the tree", async () => {
  const stage = await serve([fixSum, finish()], {
    git: false,
    files: { ...SUM_PROJECT, "notes.txt": "unrelated-text" },
  });
  await stage.delegate({ ...WRITE, verification: [CHECK] });
  const jobs = join(stage.stateDir, "jobs");
  const folders = readdirSync(stage.stateDir).map((name) => join(stage.stateDir, name));
  expect([...folders, ...within(jobs)].filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  expect(everythingUnder(jobs)).toContain(BROKEN_SUM);
  expect(everythingUnder(jobs)).not.toContain("unrelated-text");
});

/** Puts a stored record in the state folder, as if the stage's project had made it. */
async function withStored(name, files) {
  const stage = await setStage({ files });
  const stored = new URL(`../fixtures/${name}`, import.meta.url);
  cpSync(stored, join(stage.stateDir, "jobs"), { recursive: true });
  const [job_id] = readdirSync(stored);
  const part = (name) => join(recordOf(stage, { job_id }), name);
  for (const file of [part("job.json"), part("result.json")]) {
    writeFileSync(file, readFileSync(file, "utf8").replaceAll("/project", stage.repo.root));
  }
  stage.script([read("README.md"), finish()]);
  const server = await stage.start();
  const { metrics, session_usage, ...saved } = JSON.parse(readFileSync(part("result.json"), "utf8"));
  expect(await server.job({ job_id })).toMatchObject({ ...saved, metrics: { turns: metrics.turns } });
  expect((await server.job({ job_id, view: "diff" })).text).toContain(`-${BROKEN_SUM}+${FIXED_SUM}`);
  return { ...stage, ...server, job_id };
}

test.each([
  ["record-format-1", "E src/sum.js"],
  ["record-format-2", "== Try 2"],
])("%s opens whole, and can be followed up, undone and redone", async (name, logged) => {
  const { job_id, job, act, delegate, chats, repo } = await withStored(name, {
    ...SUM_PROJECT,
    "src/sum.js": FIXED_SUM,
  });
  expect((await job({ job_id, view: "log" })).text).toContain(logged);
  expect((await delegate({ objective: "Explain.", mode: "read_only", resume: job_id })).status).toBe("completed");
  expect(JSON.stringify(chats()[0].body)).toContain("Objective: Fix sum.");
  await act(job_id, "undo");
  expect(repo.read("src/sum.js")).toBe(BROKEN_SUM);
  await act(job_id, "redo");
  expect(repo.read("src/sum.js")).toBe(FIXED_SUM);
});

test("an unapplied job in format 1 can be built on, applied and undone", async () => {
  const { job_id, act, delegate, script, repo } = await withStored("record-format-1-isolated", SUM_PROJECT);
  script([write("more.txt", "more"), finish()]);
  const next = await delegate({ objective: "More.", resume: job_id });
  expect(next).toMatchObject({ state: "unapplied", verification: [{ exit_code: 0, exit_code_before: 0 }] });
  expect((await act(next.job_id, "apply")).applied).toEqual(["src/sum.js", "more.txt"]);
  await act(job_id, "undo");
  expect(["src/sum.js", "more.txt"].map(repo.read)).toEqual([BROKEN_SUM, "more"]);
});

test("old records are swept, but never unapplied changes or a record under a day old", async () => {
  const stage = await serve([write("a.txt", "a"), finish()]);
  const jobs = [await stage.delegate({ ...WRITE, isolation: "copy" })];
  for (const objective of ["Old.", "Recent.", "New."]) jobs.push(await stage.delegate({ objective }));
  age(stage, jobs.slice(0, 2), 8);
  age(stage, [jobs[2]], 2);
  const kept = () => jobs.map((job) => existsSync(recordOf(stage, job)));
  await stage.start();
  await expect.poll(kept, { timeout: 30_000 }).toEqual([true, false, true, true]);
  await stage.start({ env: { DEEPSEEK_MCP_MAX_STATE_BYTES: "1" } });
  await expect.poll(kept, { timeout: 30_000 }).toEqual([true, false, false, true]);
});

test("a sweep keeps the follow-up that links two unapplied jobs", async () => {
  const stage = await serve([write("a.txt", "a"), finish()]);
  const first = await stage.delegate({ ...WRITE, isolation: "copy" });
  const link = await stage.delegate({ objective: "Why?", mode: "read_only", resume: first.job_id });
  const other = await stage.delegate({ objective: "Look." });
  stage.script([write("b.txt", "b"), finish()]);
  const { job_id } = await stage.delegate({ objective: "More.", mode: "write", resume: link.job_id });
  age(stage, [first, link, other], 2);
  await stage.start({ env: { DEEPSEEK_MCP_MAX_STATE_BYTES: "1" } });
  await expect.poll(() => existsSync(recordOf(stage, other)), { timeout: 30_000 }).toBe(false);
  expect((await stage.act(job_id, "apply")).applied).toEqual(["a.txt", "b.txt"]);
});

test("the draft that a killed job left behind is swept, and its changes can still be applied", async () => {
  const pause = gate();
  const stage = await serve([fixSum, pause]);
  const started = await stage.delegate({ ...WRITE, isolation: "copy", wait_seconds: 0 });
  await pause.reached;
  process.kill(stage.pid, "SIGKILL");
  const draft = join(recordOf(stage, started), "work");
  expect(existsSync(draft)).toBe(true);
  const later = await stage.start();
  await expect.poll(() => existsSync(draft), { timeout: 30_000 }).toBe(false);
  expect((await later.act(started.job_id, "apply")).applied).toEqual(["src/sum.js"]);
});

test("damage to one part of a record is named, and the rest still serves", async () => {
  const stage = await serve([fixSum, finish()]);
  const result = await stage.delegate(WRITE);
  const { job_id } = result;
  const part = (name) => join(recordOf(stage, result), name);
  writeFileSync(part("result.json"), '{"status":');
  expect(await stage.job({ job_id })).toMatchObject({
    reason: expect.stringContaining("damaged"),
    changed_files: ["src/sum.js"],
  });
  appendFileSync(part("events.jsonl"), "\0\0\0\n");
  expect((await stage.delegate({ objective: "More.", resume: job_id })).reason).toContain("damaged");
  expect((await stage.act(job_id, "undo")).restored).toEqual(["src/sum.js"]);
  writeFileSync(part("job.json"), '{"version":3}');
  expect((await stage.job({ job_id })).error.code).toBe("JOB_TOO_NEW");
  writeFileSync(part("job.json"), "");
  expect((await stage.job({ job_id })).error.code).toBe("JOB_DAMAGED");
  expect(await stage.job({})).toEqual({ jobs: [] });
});

test("a state folder that cannot be written fails the job before any API call", async () => {
  const stage = await setStage();
  writeFileSync(stage.stateDir, "a file in the way");
  const { delegate, health } = await stage.start();
  const cause = expect.stringContaining("DEEPSEEK_MCP_STATE_DIR");
  expect(await delegate(WRITE)).toMatchObject({ status: "failed", reason: cause });
  expect(await health()).toMatchObject({ status: "error", error: cause });
  expect(stage.sim.requests).toEqual([]);
});

test("when the record is lost mid-job, no write happens and the result still comes back", async () => {
  const pause = gate(fixSum);
  const stage = await serve([read("src/sum.js"), pause, finish()]);
  const { job_id } = await stage.delegate({ ...WRITE, wait_seconds: 0 });
  await pause.reached;
  rmSync(stage.stateDir, { recursive: true });
  writeFileSync(stage.stateDir, "a file in the way");
  const waiting = stage.job({ job_id }, { onprogress: pause.open });
  expect(await waiting).toMatchObject({ status: "failed", warnings: [expect.stringContaining("save the result")] });
  expect(stage.repo.read("src/sum.js")).toBe(BROKEN_SUM);
});

test("a write whose old bytes cannot be saved does not happen, and the host is told why", async () => {
  const pause = gate(fixSum);
  const stage = await serve([pause, finish()]);
  const started = await stage.delegate({ ...WRITE, wait_seconds: 0 });
  await pause.reached;
  writeFileSync(join(recordOf(stage, started), "changes"), "a file in the way");
  pause.open();
  const { status, warnings } = await stage.job({ job_id: started.job_id });
  expect(status).not.toBe("completed");
  expect(warnings).toContainEqual(expect.stringContaining("could not be saved"));
  expect(stage.repo.read("src/sum.js")).toBe(BROKEN_SUM);
});

test("a workspace deleted mid-job fails the job, and the server lives", async () => {
  const pause = gate();
  const { delegate, repo, health } = await serve([fixSum, pause]);
  const pending = delegate(WRITE);
  await pause.reached;
  rmSync(repo.root, { recursive: true });
  expect(await pending).toMatchObject({ status: "failed", reason: expect.stringContaining("was deleted") });
  expect(repo.has(".")).toBe(false);
  expect((await delegate(WRITE)).reason).toContain("not an existing folder");
  expect(await health()).toMatchObject({ status: "error", usage: { delegations: 1 } });
});

test("a state folder that a link leads into the workspace is refused", async () => {
  const { base, repo, cli } = await setStage();
  symlinkSync(repo.root, join(base, "link"));
  const { stdout } = await cli(["--check"], { env: { DEEPSEEK_MCP_STATE_DIR: join(base, "link/state") } });
  expect(JSON.parse(stdout).error).toContain("inside the workspace");
  expect(repo.has("state")).toBe(false);
});
