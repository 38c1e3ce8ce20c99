import type { Conclusion } from "@understudy/agent-loop";
import type { ChangeSet } from "@understudy/changes";
import { readChanges } from "@understudy/changes";
import type { Workspace } from "@understudy/tools";
import { brokenJson, isJsonFile, nameSome } from "@understudy/tools";
import { type CheckPlan, type CheckRun, reportChecks, summaryOf } from "../checks/check-run.js";
import { Checks, type Round } from "../checks/checks.js";
import { describeFailures, redRuns } from "../checks/feedback.js";
import { type Ending, failed, toReport } from "../result/ending.js";
import type { Report } from "../schema/report.js";
import { type LoggedCommand, loggingTo, takenBackWarnings } from "./command-log.js";
import type { JobContext } from "./context.js";
import { type Briefing, converse } from "./converse.js";
import { judge } from "./judge.js";
import type { LiveJob } from "./live-job.js";

const MAX_SECOND_CHANCES = 2;

export interface AttemptSpec extends Briefing {
  plan: CheckPlan;
  baseline: Round;
}

function brokenJsonWarnings({ changes, versions }: ChangeSet): string[] {
  const broken = changes.flatMap(({ path }) => {
    if (!isJsonFile(path)) return [];
    const { before, after } = versions(path);
    const cause = after.bytes && brokenJson(path, before.bytes, after.bytes);
    return cause ? `${path} (${cause})` : [];
  });
  return broken.length > 0 ? [`The job left JSON that does not parse: ${nameSome(broken)}.`] : [];
}

/** One conversation with the worker, the final checks, and the verdict on both. */
export async function attempt(
  job: LiveJob,
  workspace: Workspace,
  spec: AttemptSpec,
  context: Pick<JobContext, "options" | "redactor" | "createModel">,
): Promise<Ending> {
  const { plan, baseline } = spec;
  const isWriting = job.contract.mode === "write";
  const checks = new Checks(plan, workspace, baseline);
  const commandLog: LoggedCommand[] = [];
  const commands = workspace.commands && loggingTo(commandLog, checks.watch(workspace.commands));

  let reviewed: CheckRun[] | undefined;
  let chancesLeft = MAX_SECOND_CHANCES;
  async function review(conclusion: Conclusion<Report>, signal: AbortSignal) {
    const { runs, fresh } = await checks.final(signal);
    const red = redRuns(runs);
    const { status } = toReport(conclusion);
    // A worker that knew of the failure and said so would only say it again.
    const admitted = status === "blocked" || (status === "partial" && !fresh);
    if (red.length === 0 || admitted || chancesLeft-- === 0) {
      reviewed = runs;
      return undefined;
    }
    return `The server ran the checks, and they fail. Fix the cause, or Finish as partial.\n${describeFailures(red)}`;
  }

  const claimed = await converse(
    job,
    { ...workspace, commands },
    { ...spec, review: isWriting ? review : undefined },
    context,
  );
  const after = reviewed ?? (await checks.final(job.signal)).runs;
  const before = isWriting ? baseline.runs : [];
  const interrupted = job.signal.aborted && claimed.status !== "failed";
  const changes = await readChanges(workspace.journalFolder);
  const changed = new Set(changes.ok ? changes.changes.map(({ path }) => path) : []);
  const ending: Ending = {
    ...claimed,
    ...(interrupted && job.interruption),
    verification: reportChecks(plan.commands, before, after),
    summariesBefore: before.map(summaryOf),
    warnings: [
      ...(claimed.warnings ?? []),
      ...takenBackWarnings(commandLog, changed),
      ...(changes.ok ? brokenJsonWarnings(changes) : []),
      ...workspace.files.writes.failures,
    ],
  };
  if (!changes.ok) return { ...ending, ...failed(changes.message) };
  return judge(job, ending, { workspace, changes, after });
}
