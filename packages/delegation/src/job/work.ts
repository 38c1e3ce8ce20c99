import { type CheckRun, Checks, reportChecks, summaryOf } from "../checks/checks.js";
import { hopelessCheck } from "../checks/feedback.js";
import { confinementName, type Services } from "../engine/services.js";
import { blocked, type Ending, outOfTime } from "../result/ending.js";
import { budgetsFor } from "../schema/contract.js";
import { converse } from "./converse.js";
import type { LiveJob } from "./live-job.js";
import type { Site } from "./site.js";

/** In verify mode a first run has one use: to learn, before paying for a turn, that a check needs a closed port. */
async function needsBaseline({ contract }: LiveJob, services: Services): Promise<boolean> {
  const { allow_loopback, allow_network } = services.options.commands;
  const portsClosed = (await confinementName(services)) === "landstrip" && !allow_loopback && !allow_network;
  return contract.mode === "write" || portsClosed;
}

/** Checks, worker, checks again, all within the wall limit. */
export async function work(job: LiveJob, { workspace, journal }: Site, services: Services): Promise<Ending> {
  const { verification: commands } = job.contract;
  const budgets = budgetsFor(job.contract, services.options.budgets);
  const timeoutSeconds = services.options.commands.max_timeout_seconds;
  const note = job.note.bind(job);
  const checks = new Checks({ commands, runner: workspace.commands, journal, timeoutSeconds, note });
  const wallMs = budgets.max_wall_seconds * 1000;
  const deadline = performance.now() + wallMs;
  const secondsLeft = () => Math.max(0.001, (deadline - performance.now()) / 1000);
  const timer = setTimeout(() => job.stop(outOfTime(budgets.max_wall_seconds)), wallMs);
  try {
    const wantsBaseline = commands.length > 0 && (await needsBaseline(job, services));
    const baseline = wantsBaseline ? await checks.run("before", job.signal) : [];
    const withChecks = (ending: Ending, after: CheckRun[]): Ending => ({
      ...ending,
      verification: reportChecks(commands, baseline, after),
      summariesBefore: baseline.map(summaryOf),
      byProducts: checks.byProducts(),
      warnings: [...(ending.warnings ?? []), ...checks.warnings, ...journal.refusals],
    });
    if (job.signal.aborted) return withChecks(job.interruption, []);
    const hopeless = hopelessCheck(baseline);
    if (hopeless) return withChecks(blocked(hopeless), baseline);

    const { ending, after: reviewed } = await converse(job, { workspace, checks, baseline, secondsLeft }, services);
    const after = reviewed ?? (await checks.run("after", job.signal));
    const interrupted = job.signal.aborted && ending.status !== "failed";
    return withChecks(interrupted ? { ...ending, ...job.interruption } : ending, after);
  } finally {
    clearTimeout(timer);
  }
}
