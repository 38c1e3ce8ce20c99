import { expect, test } from "vitest";
import { CHECK, FIXED_SUM } from "../support/project.js";
import { serve } from "../support/stage.js";
import { edit, finish, fixSum, gate, read, write } from "../support/steps.js";

test("a follow-up after a restart keeps the history and the contract, and has its own diff and undo", async () => {
  const stage = await serve([read("README.md"), read("package.json"), fixSum, finish()]);
  const { chats, told, repo } = stage;
  const first = await stage.delegate({
    objective: "Fix sum.",
    mode: "write",
    scope: ["src", "README.md"],
    verification: [CHECK],
  });
  const last = chats().at(-1);
  repo.write({ "package.json": '{"type":"module"}', "docs/new.md": "new" });

  stage.script([write("other.txt", "x"), write("README.md", "# Adds\n"), finish()]);
  const later = await stage.start();
  const second = await later.delegate({ objective: "Now the README.", resume: first.job_id });
  const opening = chats()[4];
  expect(opening.body.messages.slice(0, last.body.messages.length)).toEqual(last.body.messages);
  expect(opening.usage.prompt_cache_hit_tokens).toBeGreaterThan(last.usage.prompt_tokens - 256);
  expect(told(4)).toContain("relying on them:\n- package.json\n- docs/new.md\n\n");
  expect(told(5)).toMatch(/^Refused/);
  expect(second).toMatchObject({ status: "completed", changed_files: ["README.md"], verification: [{ argv: CHECK }] });
  expect(second.job_id).not.toBe(first.job_id);
  await later.act(second.job_id, "undo");
  expect(["README.md", "src/sum.js"].map(repo.read)).toEqual(["# Sum\n", FIXED_SUM]);
});

test("a job that ran out of budget goes on with a fresh one, also twice over", async () => {
  const { delegate, script, chats } = await serve([read("src/sum.js"), fixSum], {
    env: { DEEPSEEK_MCP_MAX_TURNS: "2" },
  });
  const first = await delegate({ objective: "Fix sum.", mode: "write" });
  expect(first).toMatchObject({ status: "budget_exceeded", changed_files: [] });
  script([fixSum, finish()]);
  const second = await delegate({ objective: "Go on.", resume: first.job_id });
  script([edit("src/sum.js", "a + b", "b + a"), finish()]);
  const third = await delegate({ objective: "Swap them.", resume: second.job_id });
  expect([second.status, third.status]).toEqual(["completed", "completed"]);
  expect(chats().at(-1).body.messages[1].content).toContain("Fix sum.");
  expect(chats().map(({ status }) => status)).toEqual(Array(6).fill(200));
});

test("today's policy applies to a follow-up", async () => {
  const { delegate, start } = await serve([fixSum, finish()]);
  const { job_id } = await delegate({ objective: "Fix sum.", mode: "write" });
  const stricter = await start({ env: { DEEPSEEK_MCP_ENABLED: "Read,Grep" } });
  expect((await stricter.delegate({ objective: "More.", resume: job_id })).status).toBe("blocked");
});

test("a follow-up does not hide what made the job before it partial", async () => {
  const { delegate, script } = await serve([edit("test/sum.test.js", "3), 5", "3), -1"), finish()]);
  const { job_id } = await delegate({ objective: "Fix sum.", mode: "write", verification: [CHECK] });
  script([edit("README.md", "Sum", "Adds"), finish()]);
  const result = await delegate({ objective: "Go on.", resume: job_id });
  expect(result).toMatchObject({ status: "partial", reason: expect.stringContaining("test/sum.test.js") });
});

test("an unapplied job cannot be followed up in place", async () => {
  const { delegate } = await serve([fixSum, finish()]);
  const { job_id } = await delegate({ objective: "Fix sum.", mode: "write", isolation: "copy" });
  const { status, reason } = await delegate({ objective: "Go on.", resume: job_id, isolation: "none" });
  expect([status, reason]).toEqual(["blocked", expect.stringContaining("Apply or discard")]);
});

test("a running job cannot be followed up", async () => {
  const { delegate } = await serve([gate()]);
  const { job_id } = await delegate({ objective: "Look.", wait_seconds: 0 });
  expect(await delegate({ objective: "More.", resume: job_id })).toMatchObject({
    status: "blocked",
    reason: expect.stringContaining("still running"),
  });
});

test("a follow-up that was cancelled in the queue loses neither the conversation nor its objective", async () => {
  const { delegate, act, script, chats, told } = await serve([read("README.md"), finish()], {
    env: { DEEPSEEK_MCP_MAX_PARALLEL_JOBS: "1" },
  });
  const first = await delegate({ objective: "Look around." });
  const history = chats().at(-1).body.messages;
  const pause = gate();
  script([pause], "Hold the slot.");
  await delegate({ objective: "Hold the slot.", wait_seconds: 0 });
  await pause.reached;
  const queued = await delegate({ objective: "Count the tests.", resume: first.job_id, wait_seconds: 0 });
  await act(queued.job_id, "cancel");
  pause.open();
  await delegate({ objective: "Go on.", resume: queued.job_id });
  expect(chats().at(-1).body.messages.slice(0, history.length)).toEqual(history);
  expect(told(-1)).toContain("for context:\n- Count the tests.\n\nObjective: Go on.");
});

test("compaction leaves a second follow-up the objective that it is to go on with", async () => {
  const names = Array.from({ length: 12 }, (_, index) => `${index}.txt`);
  const files = Object.fromEntries(names.map((name) => [name, `${name} ${"word ".repeat(12)}\n`.repeat(60)]));
  const { delegate, script, chats } = await serve([finish()], {
    files,
    env: { DEEPSEEK_MCP_MAX_CONTEXT_TOKENS: "4000" },
  });
  const first = await delegate({ objective: "Look around." });
  const reading = [...names.map(read), finish()];
  script(reading);
  const second = await delegate({ objective: "Count the words.", resume: first.job_id });
  script(reading);
  const third = await delegate({ objective: "Go on.", resume: second.job_id });
  expect(third.status).toBe("completed");
  expect(third.metrics.compactions).toBeGreaterThan(0);
  expect(JSON.stringify(chats().at(-1).body.messages)).toContain("Count the words.");
  expect(chats().filter(({ status }) => status !== 200)).toEqual([]);
});

test("blank optional fields count as left out", async () => {
  const { delegate, job, script, repo } = await serve([finish()]);
  const first = await delegate({ objective: "Look.", model: "", resume: "", scope: [], workspace: "src" });
  script([write("a.txt", "a"), finish()]);
  const second = await delegate({ objective: "Write.", mode: "write", resume: first.job_id, workspace: "" });
  expect(second).toMatchObject({ status: "completed", model: "deepseek-flash", workspace: `${repo.root}/src` });
  expect((await job({ job_id: second.job_id, view: "diff", path: "" })).text).toContain("+a");
});
