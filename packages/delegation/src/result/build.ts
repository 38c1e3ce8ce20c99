import type { Outcome } from "@understudy/base";
import type { ChangeSet } from "@understudy/changes";
import type { Confinement } from "@understudy/confinement";
import type { Redactor } from "@understudy/policy";
import type { DelegationOptions } from "../options.js";
import { unappliedAncestors } from "../records/lineage.js";
import type { JobRecord } from "../records/record.js";
import type { JobResult } from "../schema/result.js";
import { describeChanges } from "./changes.js";
import { emptyResult } from "./empty.js";
import { type Ending, failed } from "./ending.js";
import type { SessionUsage } from "./session-usage.js";
import { reportSpend, type Tally } from "./tally.js";

const LAST_ACTIONS = 8;

/** What a result says of the server that made it. */
export interface ResultContext {
  /** Where job records go, outside the root. */
  stateDir: string;
  options: DelegationOptions;
  redactor: Redactor;
  usage: SessionUsage;
  /** A failure means that Run is withheld. */
  confinement: Promise<Outcome<{ confinement: Confinement }>>;
}

export async function confinementName({ confinement }: Pick<ResultContext, "confinement">): Promise<string> {
  const selected = await confinement;
  return selected.ok ? selected.confinement.name : "unavailable";
}

export interface ResultParts {
  record: JobRecord;
  ending: Ending;
  tally: Tally;
  changes: Outcome<ChangeSet>;
  /** When the job last showed life, if that was not just now. */
  endedMs?: number;
}

function summaryFromLedger(ledger: readonly string[]): string {
  if (ledger.length === 0) return "The worker did nothing and gave no report.";
  return `The worker gave no report. Its last calls: ${ledger.slice(-LAST_ACTIONS).join("; ")}.`;
}

async function serverWarnings(
  { record, ending, tally, changes }: ResultParts,
  context: ResultContext,
): Promise<string[]> {
  const { mode, analysis } = record.head.contract;
  const selected = await context.confinement;
  const withheld = !selected.ok && mode === "write" && context.options.tools.enabled.includes("Run");
  const unsure = changes.ok ? changes.unattributed : [];
  const beneath = unappliedAncestors(record, context.stateDir).map(
    (earlier) => `${earlier.id} (${earlier.readResult()?.status})`,
  );
  return [
    ...(beneath.length > 0
      ? [`This job builds on unapplied changes that its diff leaves out: ${beneath.join(", ")}.`]
      : []),
    ...(unsure.length > 0
      ? [`Changed meanwhile, perhaps not by the job (undo needs their names): ${unsure.join(", ")}`]
      : []),
    ...(withheld ? [`Run was withheld. ${selected.message}`] : []),
    ...(analysis && ending.report && !ending.report.analysis ? ["The worker gave no analysis."] : []),
    ...(tally.usageEstimated ? ["The endpoint reported no usage, so tokens and cost are estimates."] : []),
    ...[...tally.unpricedModels].map(
      (model) => `The model ${model} has no price, so the cost limit is off. Add it to prices.models.`,
    ),
  ];
}

/** The whole result, before it is cut to fit a reply. */
export async function buildResult(parts: ResultParts, context: ResultContext): Promise<JobResult> {
  const { record, tally, changes } = parts;
  // Without the changes there is no verdict, whatever the worker said.
  const ending = changes.ok ? parts.ending : { ...parts.ending, ...failed(changes.message) };
  const { contract, created_at } = record.head;
  const { report } = ending;
  const { mask } = context.redactor;
  const masked = (texts: readonly string[] = []) => texts.map((text) => mask(text));
  const changed = new Set(changes.ok ? changes.changes.map(({ path }) => path) : []);
  const { workspace, model } = contract;
  const confinement = await confinementName(context);
  return {
    ...emptyResult({
      status: ending.status,
      reason: ending.reason && mask(ending.reason),
      workspace,
      model,
      confinement,
    }),
    summary: mask(report?.summary ?? summaryFromLedger(ending.ledger ?? tally.ledger)),
    job_id: record.id,
    state: contract.isolation === "copy" && contract.mode === "write" && changed.size > 0 ? "unapplied" : undefined,
    ...(changes.ok && describeChanges(changes, context.redactor)),
    inspected_files: [...tally.read].filter((path) => !changed.has(path)),
    cited_lines: ending.citedLines?.length ? ending.citedLines : undefined,
    verification: ending.verification ?? [],
    attempts: ending.attempts && masked(ending.attempts),
    review: ending.review,
    warnings: masked([...(ending.warnings ?? []), ...(await serverWarnings(parts, context))]),
    unresolved: masked(report?.unresolved),
    assumptions: masked(report?.assumptions),
    analysis: contract.analysis
      ? {
          important_files: masked(report?.analysis?.important_files),
          architecture_notes: masked(report?.analysis?.architecture_notes),
          dependencies: masked(report?.analysis?.dependencies),
          suggested_scope: masked(report?.analysis?.suggested_scope),
          risks: masked(report?.analysis?.risks),
        }
      : undefined,
    metrics: {
      ...reportSpend(tally.spend),
      duration_seconds: Math.round(((parts.endedMs ?? Date.now()) - Date.parse(created_at)) / 10) / 100,
      files_read: tally.read.size,
      files_changed: changed.size,
      compactions: tally.compactions,
    },
    session_usage: context.usage.report(),
    debug_ledger: context.options.debug ? tally.ledger : undefined,
  };
}
