import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { JobResult } from "@understudy/delegation";
import { duration, type Figure, ratio } from "../harness/figure.js";
import type { Host } from "../harness/host.js";
import { call, FINISH, FIX_SUM, READ_SUM, readModule, type Turn } from "../harness/model.js";
import { timeProgram } from "../harness/processes.js";
import { LARGE, repositoryOf, SMALL, SUM, TEST_COMMAND } from "../harness/repository.js";
import { delegate, readDiff, type Stage, timeAction, timeJob, WORKER, withStage } from "../harness/stage.js";
import { medians, repeat, timed } from "../harness/timing.js";
import type { Run } from "./index.js";

const FIX = [READ_SUM, FIX_SUM, FINISH];
const GIVE_UP = call("Finish", { status: "partial", summary: "No luck." });
const APPROVE = call("Finish", {
  judgements: [
    { point: 1, verdict: "met", why: "It adds.", citations: [{ path: SUM.path, line: 1, quote: SUM.fixed }] },
  ],
});
const HANG = call("Run", { command: "node --test --watch test/sum.test.js" });

const assertSum = (root: string, text: string) => assert.ok(readFileSync(join(root, SUM.path), "utf8").includes(text));

async function timeFix(stage: Stage, host: Host, root: string) {
  const { ms, result } = await timeJob(stage, host, FIX, { mode: "write" });
  const diff = await timed(async () => assert.ok((await readDiff(host, result)).join("").includes(SUM.fixed)));
  assertSum(root, SUM.fixed);
  const undo = await timeAction(host, result, "undo", 1);
  assertSum(root, SUM.broken);
  return { job: ms + diff, undo };
}

async function timeIsolatedFix(stage: Stage, host: Host, root: string) {
  const { ms, result } = await timeJob(stage, host, FIX, { mode: "write", isolation: "copy" });
  assertSum(root, SUM.broken);
  const apply = await timeAction(host, result, "apply", 1);
  assertSum(root, SUM.fixed);
  await timeAction(host, result, "undo", 1);
  return { job: ms, apply };
}

async function timeCheckedFix(stage: Stage, host: Host, turns: Turn[], request: object = {}) {
  const { ms, result } = await timeJob(stage, host, turns, { mode: "write", verification: [TEST_COMMAND], ...request });
  assert.deepEqual(result.warnings, []);
  await timeAction(host, result, "undo", 1);
  return ms;
}

async function measureRepository(stage: Stage, root: string, files: number): Promise<Figure[]> {
  const host = await stage.serve(WORKER, root);
  const ms = await medians(5, async () => {
    const isolated = await timeIsolatedFix(stage, host, root);
    const reader = await timeJob(stage, host, [READ_SUM, FINISH]);
    return {
      status: await timeProgram({ argv: ["git", "status"], cwd: root }, /clean/),
      reader: reader.ms,
      followUp: (await timeJob(stage, host, [readModule(0), FINISH], { resume: reader.result.job_id })).ms,
      ...(await timeFix(stage, host, root)),
      isolated: isolated.job,
      apply: isolated.apply,
      checked: await timeCheckedFix(stage, host, FIX),
      retried: await timeCheckedFix(stage, host, [GIVE_UP, ...FIX], { attempts: 2 }),
      reviewed: await timeCheckedFix(stage, host, [...FIX, APPROVE], { review: true }),
    };
  });
  await host.close();
  const size = `${files.toLocaleString("en")} files`;
  const status = { name: "`git status`", value: ms.status };
  return [
    ratio(`A job with one edit, and its diff, ${size}`, ms.job, status, files === LARGE ? 4 : undefined),
    duration(`A read-only job, ${size}`, ms.reader),
    duration(`A follow-up, ${size}`, ms.followUp),
    duration(`Undo, ${size}`, ms.undo),
    duration(`An isolated job with one edit, ${size}`, ms.isolated),
    duration(`Apply, ${size}`, ms.apply),
    duration(`A job with one edit and a check, ${size}`, ms.checked),
    duration(`The same won by its second try, ${size}`, ms.retried),
    duration(`The same with a review, ${size}`, ms.reviewed),
  ];
}

async function measureStopping(stage: Stage, root: string): Promise<Figure[]> {
  const startStuck = async (host: Host, turn: Turn) => {
    const task = stage.assign([turn]);
    const { job_id } = await delegate(host, task, { mode: "verify", wait_seconds: 0 });
    while (task.played === 0) {
      const { status } = await host.call<{ status: string }>("deepseek_job", { job_id, wait_seconds: 0.02 });
      assert.equal(status, "running");
    }
    await setTimeout(300);
    return job_id;
  };
  const timeCancel = async (host: Host, turn: Turn) => {
    const job_id = await startStuck(host, turn);
    return timed(async () => {
      assert.equal(
        (await host.call<JobResult>("deepseek_job_action", { job_id, action: "cancel" })).status,
        "cancelled",
      );
    });
  };
  const ms = await medians(3, async () => {
    const host = await stage.serve(WORKER, root);
    const model = await timeCancel(host, { ...FINISH, delayMs: 60_000 });
    const command = await timeCancel(host, HANG);
    await startStuck(host, HANG);
    return { model, command, exit: await timed(host.close) };
  });
  return [
    duration("Cancel while the model thinks", ms.model, 1000),
    duration("Cancel while a command runs", ms.command, 1000),
    duration("End of input to exit, while a command runs", ms.exit, 500),
  ];
}

async function measureParallel(stage: Stage, root: string): Promise<Figure> {
  const host = await stage.serve(WORKER, root);
  const turns = [readModule(0), readModule(1), readModule(2), FINISH].map((turn) => ({ ...turn, delayMs: 200 }));
  const readers = (count: number) => timed(() => repeat(count, count, () => timeJob(stage, host, turns)));
  const ms = await medians(3, async () => ({ one: await readers(1), four: await readers(4) }));
  return ratio("Four readers at once, 200 ms a turn", ms.four, { name: "one", value: ms.one }, 1.3);
}

export function measureJobs({ folder }: Run): Promise<Figure[]> {
  return withStage(folder, async (stage) => {
    const small = await repositoryOf(folder, SMALL);
    return [
      ...(await measureRepository(stage, small, SMALL)),
      ...(await measureRepository(stage, await repositoryOf(folder, LARGE), LARGE)),
      ...(await measureStopping(stage, small)),
      await measureParallel(stage, small),
    ];
  });
}
