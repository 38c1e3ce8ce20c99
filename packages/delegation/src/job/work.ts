import type { Workspace } from "@understudy/tools";
import { reportChecks } from "../checks/check-run.js";
import { runBaseline } from "../checks/checks.js";
import { hopelessCheck } from "../checks/feedback.js";
import { blocked, type Ending, overBudget } from "../result/ending.js";
import { budgetsFor } from "../schema/contract.js";
import { attempt } from "./attempt.js";
import { attemptUntilCompleted } from "./attempts.js";
import type { JobContext } from "./context.js";
import type { LiveJob } from "./live-job.js";

/** The first checks, then the worker, all within the wall limit. */
export async function work(job: LiveJob, workspace: Workspace, context: JobContext): Promise<Ending> {
  const { contract } = job;
  const { options } = context;
  const budgets = budgetsFor(contract, options.budgets);
  const plan = {
    commands: contract.verification,
    timeoutSeconds: options.commands.max_timeout_seconds,
    note: job.note.bind(job),
  };
  const wallMs = budgets.max_wall_seconds * 1000;
  const deadline = performance.now() + wallMs;
  const secondsLeft = () => Math.max(0.001, (deadline - performance.now()) / 1000);
  const timer = setTimeout(() => job.stop(overBudget("max_wall_seconds", budgets)), wallMs);
  try {
    const baseline = await runBaseline(plan, workspace, job.signal);
    const { runs } = baseline;
    if (job.signal.aborted) return { ...job.interruption, verification: reportChecks(plan.commands, runs, []) };
    const hopeless = hopelessCheck(runs, contract.allow_old_failures);
    if (hopeless) return { ...blocked(hopeless), verification: reportChecks(plan.commands, runs, runs) };
    const spec = { plan, baseline, budgets, secondsLeft, model: contract.model };
    return await (contract.attempts > 1 ? attemptUntilCompleted : attempt)(job, workspace, spec, context);
  } finally {
    clearTimeout(timer);
  }
}
