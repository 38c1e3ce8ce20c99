import { removeTree } from "@understudy/base";
import { readChanges } from "@understudy/changes";
import type { Workspace } from "@understudy/tools";
import { crashed, type Ending, failed, overBudget } from "../result/ending.js";
import { type AttemptSpec, attempt } from "./attempt.js";
import { type Attempted, bestOf, causeOf, describeAttempt, isWinner, lessonOf, reportLine } from "./attempted.js";
import type { JobContext } from "./context.js";
import { openJobWorkspace } from "./job-workspace.js";
import { landAttempt } from "./land-attempt.js";
import type { LiveJob } from "./live-job.js";

/** One attempt on a draft of its own, so that the job's tree and later attempts see nothing of it. */
async function attemptOnDraft(
  job: LiveJob,
  base: Workspace,
  spec: AttemptSpec & { number: number },
  context: JobContext,
): Promise<Attempted> {
  const { number, model } = spec;
  const turnsBefore = job.tally.spend.turns;
  const callsBefore = job.tally.ledger.length;
  job.note({ type: "attempt", number, model });
  const run = async () => {
    const opened = await openJobWorkspace(job, context, { number, of: base });
    if (!opened.ok) return failed(opened.message);
    return attempt(job, opened.workspace, spec, context).finally(opened.workspace.close);
  };
  // A bug ends only this attempt, so that the best so far still lands.
  const ending = { ...(await run().catch(crashed)), ledger: job.tally.ledger.slice(callsBefore) };
  const changes = await readChanges(job.record.attemptFolder(number));
  const paths = changes.ok ? changes.changes.map(({ path }) => path) : [];
  const attempted = { number, model, ending, paths, turns: job.tally.spend.turns - turnsBefore };
  job.note({ type: "attempt_ended", text: context.redactor.mask(describeAttempt(attempted)) });
  return attempted;
}

/** The status of a job that no attempt won. What stopped the whole job outranks the best attempt's own. */
function withoutWinner(best: Attempted, count: number, stop: Ending | undefined): Ending {
  const { ending, number, paths } = best;
  if (paths.length === 0 && ending.status !== "completed") return { ...ending, ...stop };
  const kept = paths.length > 0 ? ", and its changes were kept" : "";
  const reason = `Try ${number} was the best of ${count}${kept}. ${causeOf(ending)}`.trim();
  if (!stop) return { ...ending, status: "partial", reason };
  return { ...ending, ...stop, reason: ending.reason === stop.reason ? stop.reason : `${stop.reason} ${reason}` };
}

/** Fresh attempts from the same tree until one wins. They share the baseline, the cost cap and the time limit. */
export async function attemptUntilCompleted(
  job: LiveJob,
  workspace: Workspace,
  spec: AttemptSpec,
  context: JobContext,
): Promise<Ending> {
  const { attempts, escalate_to } = job.contract;
  const cap = spec.budgets.max_cost_usd;
  const spent = () => job.tally.spend.cost_usd ?? 0;
  const tried: Attempted[] = [];
  let stop: Ending | undefined;
  for (let number = 1; number <= attempts && !stop && !tried.some(isWinner); number++) {
    const own = {
      number,
      model: (number === attempts && escalate_to) || spec.model,
      budgets: { ...spec.budgets, max_cost_usd: cap - spent() },
      lessons: tried.map(lessonOf),
    };
    const attempted = await attemptOnDraft(job, workspace, { ...spec, ...own }, context);
    tried.push(attempted);
    const { ending } = attempted;
    if (job.signal.aborted) stop = job.interruption;
    // The client has retried already, so another attempt would meet the same fault.
    else if (ending.status === "failed") stop = failed(ending.reason ?? "");
    else if (ending.exhausted) stop = overBudget(ending.exhausted, spec.budgets);
    else if (number < attempts && spent() >= cap) stop = overBudget("max_cost_usd", spec.budgets);
  }
  const best = bestOf(tried);
  const ending = isWinner(best) ? best.ending : withoutWinner(best, tried.length, stop);
  const landed = await landAttempt(job, workspace, best, ending);
  // Noted after the landing: a follow-up takes any file that is newer than the last event for the user's edit.
  job.note({ type: "attempt_chosen", number: best.number });
  await removeTree(job.record.path("attempts"));
  return { ...landed, attempts: tried.map((each) => reportLine(each, each === best)) };
}
