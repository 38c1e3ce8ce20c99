import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BROKEN_SUM, CHECK, FIXED_SUM, SUM_PROJECT, SUM_TEST } from "../support/project.js";
import { serve } from "../support/stage.js";
import { edit, finish, fixSum, gate, read, run, write } from "../support/steps.js";

const JOB = { objective: "Fix sum.", mode: "write", verification: [CHECK], attempts: 3 };
const giveUp = finish({ status: "partial", summary: "my-own-theory" });
const multiply = edit("src/sum.js", "a - b", "a * b");
const breakBoth = edit("src/sum.js", "a - b", "7");
const firstTurns = (chats) => chats().filter(({ body }) => body.messages.length === 2);

test("each try starts afresh, and only the winner lands, as one undoable job", async () => {
  const pause = gate(finish());
  const litter = run("mkdir dist && touch dist/left $TMPDIR/left");
  const look = run("ls dist $TMPDIR; cat src/sum.js");
  const steps = [multiply, write("notes.txt", "n"), litter, giveUp, look, fixSum, pause];
  const { delegate, repo, chats, told, job, act } = await serve(steps);
  const pending = delegate(JOB);
  await pause.reached;
  expect(repo.git("status", "--porcelain")).toBe("");
  pause.open();
  const result = await pending;
  expect(result).toMatchObject({
    status: "completed",
    changed_files: ["src/sum.js"],
    created_files: [],
    verification: [{ exit_code: 0, exit_code_before: 1 }],
    attempts: [
      expect.stringMatching(/^1\. deepseek-flash, 4 turns: partial\. .*adds/),
      "2. deepseek-flash, 3 turns: completed (kept)",
    ],
    metrics: { turns: 7 },
  });
  expect(result.state).toBeUndefined();
  expect(repo.git("status", "--porcelain")).toBe(" M src/sum.js\n");

  const second = firstTurns(chats)[1].body.messages[1].content;
  expect(second).toMatch(/Try 1 changed notes\.txt, src\/sum\.js\..*adds/);
  expect(second).not.toContain("my-own-theory");
  expect(told(5)).toContain(BROKEN_SUM.trim());
  expect(told(5)).not.toContain("left");

  const { text } = await job({ job_id: result.job_id, view: "log" });
  expect(text.match(/\(before: /g)).toHaveLength(1);
  expect(text).toMatch(/== Try 1, .*notes\.txt.*Try 1 ended partial.*== Try 2, /s);
  expect((await act(result.job_id, "undo")).restored).toEqual(["src/sum.js"]);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("without a winner the best by test results lands, and a follow-up continues its conversation", async () => {
  const steps = [breakBoth, giveUp, multiply, giveUp, edit("src/sum.js", "a - b", "8"), giveUp];
  const { delegate, repo, chats, script } = await serve(steps);
  const result = await delegate({ ...JOB, escalate_to: "deepseek-v4-pro" });
  expect(result).toMatchObject({ status: "partial", reason: expect.stringMatching(/^Try 2 was the best of 3/) });
  expect(repo.read("src/sum.js")).toContain("a * b");
  expect(firstTurns(chats).map(({ body }) => body.model)).toEqual([
    "deepseek-flash",
    "deepseek-flash",
    "deepseek-v4-pro",
  ]);

  script([edit("src/sum.js", "a * b", "a + b"), finish()]);
  expect((await delegate({ objective: "Go on.", resume: result.job_id, attempts: 1 })).status).toBe("completed");
  const { messages } = chats().at(-2).body;
  const edits = messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.arguments));
  expect(edits.filter((text) => text.includes("new_string"))).toEqual([expect.stringContaining("a * b")]);
  expect(messages.at(-1).content).toContain("No file has changed");
});

test("a try that bends the tests neither wins nor beats an honest failure", async () => {
  const bend = edit("test/sum.test.js", "sum(2, 3), 5", "sum(2, 3), -1");
  const isSecond = ({ body }) => body.messages[1].content.includes("Try 1");
  const next = (request) => (request.body.messages.length === 2 ? (isSecond(request) ? multiply : bend) : finish());
  const { delegate, repo } = await serve([next]);
  expect((await delegate({ ...JOB, attempts: 2 })).status).toBe("partial");
  expect(repo.read("test/sum.test.js")).toBe(SUM_TEST);
  expect(repo.read("src/sum.js")).toContain("a * b");
});

test("the tries share one cost cap", async () => {
  const { delegate, script } = await serve([multiply, giveUp]);
  const { metrics } = await delegate({ ...JOB, attempts: 1, isolation: "copy" });
  script([({ body }) => (body.messages.length === 2 ? multiply : giveUp)]);
  const result = await delegate({ ...JOB, attempts: 5, max_cost_usd: metrics.cost_usd * 0.9 });
  expect(result).toMatchObject({ status: "budget_exceeded", reason: expect.stringContaining("max_cost_usd") });
  expect(result.attempts.length).toBeLessThan(5);
  expect(result.changed_files).toEqual(["src/sum.js"]);
});

test("an API fault ends the tries, and the best so far lands", async () => {
  const { delegate, repo } = await serve([multiply, giveUp, { fault: "insufficient_balance" }]);
  const result = await delegate(JOB);
  expect(result).toMatchObject({ status: "failed", attempts: [expect.stringContaining("kept"), expect.anything()] });
  expect(repo.read("src/sum.js")).toContain("a * b");
});

test("a try that was stopped before it wrote does not displace work that broke a test", async () => {
  const steps = [edit("src/sum.js", "a + b", "a * b"), giveUp, { fault: "insufficient_balance" }];
  const { delegate } = await serve(steps, { files: { ...SUM_PROJECT, "src/sum.js": FIXED_SUM } });
  expect(await delegate(JOB)).toMatchObject({ status: "failed", changed_files: ["src/sum.js"] });
});

test("without a report, the summary has the calls of the try that was kept", async () => {
  const { delegate } = await serve([multiply, read("README.md"), read("package.json")]);
  const { summary } = await delegate({ ...JOB, verification: [], attempts: 2, max_turns: 2 });
  expect(summary).toMatch(/E src\/sum\.js; R README\.md[^;]*$/);
});

test("cancelling keeps the best try so far", async () => {
  const pause = gate();
  const { delegate, act, repo } = await serve([multiply, giveUp, breakBoth, pause]);
  const { job_id } = await delegate({ ...JOB, wait_seconds: 0 });
  await pause.reached;
  expect(await act(job_id, "cancel")).toMatchObject({ status: "cancelled", changed_files: ["src/sum.js"] });
  expect(repo.read("src/sum.js")).toContain("a * b");
});

test("a kill between tries leaves the tree untouched, and the job can be followed up", async () => {
  const pause = gate();
  const { delegate, pid, start, repo, script, told } = await serve([multiply, giveUp, fixSum, pause]);
  const { job_id } = await delegate({ ...JOB, wait_seconds: 0 });
  await pause.reached;
  process.kill(pid, "SIGKILL");
  const later = await start();
  expect(await later.job({ job_id })).toMatchObject({ status: "failed", reason: expect.stringContaining("untouched") });
  expect(repo.git("status", "--porcelain")).toBe("");
  script([read("src/sum.js"), fixSum, finish()]);
  expect((await later.delegate({ objective: "Go on.", resume: job_id })).status).toBe("completed");
  expect(told(-3)).toMatch(/Changed since your last turn.*\n- src\/sum\.js/);
  expect(repo.read("src/sum.js")).toBe(FIXED_SUM);
});

test("a job that was lost while its winner landed says so, and can be undone", async () => {
  const { delegate, job, act, repo, stateDir } = await serve([fixSum, finish()]);
  const { job_id } = await delegate({ ...JOB, verification: [] });
  // The record as a kill during the landing leaves it.
  rmSync(join(stateDir, "jobs", job_id, "result.json"));
  mkdirSync(join(stateDir, "jobs", job_id, "attempts"));
  expect(await job({ job_id })).toMatchObject({ status: "failed", reason: expect.stringContaining("only in part") });
  await act(job_id, "undo");
  expect(repo.read("src/sum.js")).toBe(BROKEN_SUM);
});

test("an isolated job's winner waits for apply", async () => {
  const { delegate, act, repo } = await serve([multiply, giveUp, fixSum, finish()]);
  const result = await delegate({ ...JOB, isolation: "copy" });
  expect(result).toMatchObject({ status: "completed", state: "unapplied", changed_files: ["src/sum.js"] });
  expect(repo.read("src/sum.js")).toBe(BROKEN_SUM);
  await act(result.job_id, "apply");
  expect(repo.read("src/sum.js")).toBe(FIXED_SUM);
});

test("a winner that conflicts with the user's edit is kept for apply, and neither is lost", async () => {
  const pause = gate();
  const { delegate, act, repo, script } = await serve([fixSum, pause]);
  const pending = delegate(JOB);
  await pause.reached;
  repo.write({ "src/sum.js": "mine\n" });
  pause.open();
  const result = await pending;
  expect(result).toMatchObject({
    status: "partial",
    state: "unapplied",
    reason: expect.stringContaining("src/sum.js"),
  });
  expect(repo.read("src/sum.js")).toBe("mine\n");
  repo.write({ "src/sum.js": BROKEN_SUM });
  await act(result.job_id, "apply");
  expect(repo.read("src/sum.js")).toBe(FIXED_SUM);

  script([write("notes.txt", "n"), finish()]);
  await delegate({ objective: "Add notes, in place as before.", resume: result.job_id, attempts: 1 });
  expect(repo.has("notes.txt")).toBe(true);
});

test("a winner merged with the user's edit is not vouched for", async () => {
  const pause = gate();
  const tail = "\n\n\n\n// end\n";
  const { delegate, repo } = await serve([fixSum, pause], {
    files: { ...SUM_PROJECT, "src/sum.js": BROKEN_SUM + tail },
  });
  const pending = delegate(JOB);
  await pause.reached;
  repo.write({ "src/sum.js": `${BROKEN_SUM}${tail}throw 1;\n` });
  pause.open();
  expect(await pending).toMatchObject({ status: "partial", reason: expect.stringContaining("checks saw only") });
  expect(repo.read("src/sum.js")).toBe(`${FIXED_SUM}${tail}throw 1;\n`);
});

test.each([
  [{ mode: "verify" }, /attempts needs mode "write"/],
  [{ mode: "verify", attempts: 1, review: true }, /review needs mode "write"/],
  [{ attempts: 1, escalate_to: "deepseek-flash" }, /Set attempts/],
  [{ escalate_to: "deepseek-v4-pro" }, /deepseek-v4-pro is not in allowed_models/],
])("%j is blocked before any API call", async (request, reason) => {
  const { delegate, sim } = await serve([finish()], { config: { allowed_models: ["deepseek-flash"] } });
  expect(await delegate({ ...JOB, ...request })).toMatchObject({
    status: "blocked",
    reason: expect.stringMatching(reason),
  });
  expect(sim.requests).toEqual([]);
});
