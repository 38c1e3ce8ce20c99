import type { Conclusion } from "@understudy/agent-loop";
import type { ChangeSet } from "@understudy/changes";
import { readChanges } from "@understudy/changes";
import type { Workspace } from "@understudy/tools";
import { brokenJson, isJsonFile, nameSome } from "@understudy/tools";
import { describeFinding, type Finding, type Verdict } from "@understudy/verdict";
import { type CheckPlan, type CheckRun, reportChecks } from "../checks/check-run.js";
import { Checks, type Round } from "../checks/checks.js";
import { Feedback } from "../checks/feedback.js";
import { totalTests } from "../checks/test-totals.js";
import { type Ending, failed, lowered, toReport } from "../result/ending.js";
import type { Report } from "../schema/report.js";
import { type LoggedCommand, loggingTo, takenBackWarnings } from "./command-log.js";
import type { JobContext } from "./context.js";
import { type Briefing, converse } from "./converse.js";
import { type Evidence, handoverOf, judge, pairChecks, runBefore } from "./judge.js";
import type { LiveJob } from "./live-job.js";
import { SecondOpinion } from "./second-opinion.js";
import { Sightings } from "./sightings.js";
import { unsettledBefore } from "./unsettled.js";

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

const wordsOf = (findings: readonly Finding[], severity: Finding["severity"]) =>
  findings.filter((finding) => finding.severity === severity).map(describeFinding);

/** One conversation with the worker, the final checks, and the verdict on both. */
export async function attempt(
  job: LiveJob,
  workspace: Workspace,
  spec: AttemptSpec,
  context: Pick<JobContext, "options" | "redactor" | "createModel" | "stateDir">,
): Promise<Ending> {
  const { contract } = job;
  const { plan, baseline } = spec;
  const isWriting = contract.mode === "write";
  const checks = new Checks(plan, workspace, baseline);
  const commandLog: LoggedCommand[] = [];
  const commands = workspace.commands && loggingTo(commandLog, checks.watch(workspace.commands));
  const sightings = new Sightings(job.earlier?.history ?? []);
  const unsettled = await unsettledBefore(job.record, context.stateDir);
  const evidence: Evidence = { contract, workspace, checks, commandLog, sightings, unsettled };
  const feedback = new Feedback((run) => runBefore(evidence, run), contract.allow_old_failures);
  const secondOpinion = contract.review ? new SecondOpinion(job, evidence, spec, context) : undefined;

  let accepted: { after: CheckRun[]; verdict: Verdict } | undefined;
  async function review(conclusion: Conclusion<Report>, signal: AbortSignal) {
    const report = toReport(conclusion);
    if (report.status !== "completed") return undefined;
    const after = await checks.final(signal);
    const changes = await readChanges(workspace.journalFolder);
    if (!changes.ok || signal.aborted) return undefined;
    const verdict = await judge(evidence, { report, changes, after }, signal);
    const stands = verdict.findings.every(({ severity }) => severity !== "reason");
    const work = { changes, checks: reportChecks(plan.commands, baseline.runs, after, verdict.proofs) };
    const objection =
      feedback.on(after, verdict.findings, [report.unresolved, report.assumptions].flat().join("\n")) ??
      (stands ? await secondOpinion?.objection(work, signal) : undefined);
    if (objection === undefined) accepted = { after, verdict };
    return objection;
  }

  const claimed = await converse(
    job,
    { ...workspace, commands },
    { ...spec, review: isWriting ? review : undefined, onEvent: sightings.watch, otherCostUsd: secondOpinion?.costUsd },
    context,
  );
  const after = accepted?.after ?? (await checks.final(job.signal));
  const changes = await readChanges(workspace.journalFolder);
  // A stopped job must end at once. A stop that comes later only cuts the experiments short, and excuses no claim.
  const isInterrupted = job.signal.aborted && claimed.status !== "failed";
  const isJudged = changes.ok && job.tally.spend.turns > 0 && !job.signal.aborted;
  const verdict = isJudged
    ? (accepted?.verdict ?? (await judge(evidence, { report: claimed.report, changes, after }, job.signal)))
    : undefined;
  const findings = verdict?.findings ?? [];
  const changed = new Set(changes.ok ? changes.changes.map(({ path }) => path) : []);
  const ending: Ending = {
    ...claimed,
    ...(isInterrupted && job.interruption),
    ...(!changes.ok && failed(changes.message)),
    verification: reportChecks(plan.commands, isWriting ? baseline.runs : [], after, verdict?.proofs),
    tests: totalTests(pairChecks(evidence, after)),
    findings,
    // The diff is a writer's evidence.
    citedLines: isWriting ? undefined : verdict?.excerpts,
    handover: isWriting ? handoverOf(evidence, verdict?.findings) : undefined,
    warnings: [
      ...(claimed.warnings ?? []),
      ...wordsOf(findings, "warning"),
      ...takenBackWarnings(commandLog, changed),
      ...(changes.ok ? brokenJsonWarnings(changes) : []),
      ...workspace.files.writes.failures,
    ],
  };
  const judged = lowered(ending, wordsOf(findings, "reason"));
  return secondOpinion && changes.ok ? secondOpinion.addTo(judged, changes) : judged;
}
