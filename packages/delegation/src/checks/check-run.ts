import type { Outcome } from "@understudy/base";
import type { CheckLayer, CheckResult, Workspace } from "@understudy/tools";
import { isReportFile, type ReportedRun, readReport, summarizeRun } from "@understudy/verdict";
import type { JobEvent } from "../schema/events.js";
import type { CheckReport } from "../schema/result.js";

export interface CheckRun extends ReportedRun {
  command: string | string[];
  outcome: Outcome<CheckResult>;
  seconds: number;
}

/** The `verification` commands of a job, and how to run them. */
export interface CheckPlan {
  commands: readonly (string | string[])[];
  timeoutSeconds: number;
  note(event: JobEvent): void;
}

export const titleOf = ({ command }: Pick<CheckRun, "command">) => [command].flat().join(" ");

/** Times one run of a check, and reads its output and report files. */
export async function observe<Result extends CheckResult>(
  command: CheckRun["command"],
  { root, redactor }: Pick<Workspace["files"], "root" | "redactor">,
  start: (keep: (path: string) => boolean) => Promise<Outcome<Result>>,
): Promise<Omit<CheckRun, "outcome"> & { outcome: Outcome<Result> }> {
  const startedMs = performance.now();
  const outcome = await start(isReportFile);
  const seconds = (performance.now() - startedMs) / 1000;
  if (!outcome.ok) return { command, outcome, seconds, exitCode: null, report: readReport({ output: "" }) };
  const reportFiles = [...outcome.kept.values()].map((bytes) => redactor.mask(bytes.toString()));
  const report = readReport({ output: outcome.whole, reportFiles, root });
  return { command, outcome, seconds, exitCode: outcome.exitCode, report };
}

/** Runs the checks in order on one layer, and closes it. `phase` names the round in the log. */
export async function runChecks(
  plan: CheckPlan,
  { layer, files }: { layer: CheckLayer; files: Workspace["files"] },
  phase: string,
  signal: AbortSignal,
): Promise<CheckRun[]> {
  const { timeoutSeconds } = plan;
  const runs: CheckRun[] = [];
  try {
    for (const command of plan.commands) {
      if (signal.aborted) break;
      plan.note({ type: "doing", action: `check ${titleOf({ command })}` });
      const run = await observe(command, files, (keep) => layer.run({ command, timeoutSeconds, signal, keep }));
      noteRun(plan, run, phase);
      runs.push(run);
    }
  } finally {
    await layer.close();
  }
  return runs;
}

export function noteRun({ note }: Pick<CheckPlan, "note">, run: CheckRun, phase: string): void {
  const { outcome } = run;
  const ending = outcome.ok ? (outcome.stopped ?? `exit ${outcome.exitCode}`) : "not run";
  note({ type: "check", title: `${titleOf(run)} (${phase}: ${ending})`, output: outputOf(run) });
}

export function denialNote({ outcome }: CheckRun): string {
  if (!outcome.ok || outcome.exitCode === 0 || outcome.denials.length === 0) return "";
  const named = outcome.denials
    .slice(0, 5)
    .map(({ subject, setting }) => (setting ? `${subject} (see ${setting})` : subject));
  return `\nThe sandbox denied or hid: ${named.join(", ")}.`;
}

export const outputOf = (run: CheckRun) =>
  run.outcome.ok ? run.outcome.output + denialNote(run) : run.outcome.message;

export function summaryOf(run: CheckRun | undefined, before?: CheckRun): string {
  if (!run) return "Not run on the final tree: the job was stopped.";
  const { outcome } = run;
  if (!outcome.ok) return outcome.message;
  if (outcome.stopped === "cancelled") return "Interrupted: the job was stopped.";
  return `${outcome.stopped ? "Timed out.\n" : ""}${summarizeRun(run, before)}${denialNote(run)}`;
}

/** `proofs` says, for each check, what shows that it depends on the change. */
export function reportChecks(
  commands: CheckPlan["commands"],
  before: readonly CheckRun[],
  after: readonly CheckRun[],
  proofs: readonly (string | undefined)[] = [],
): CheckReport[] {
  return commands.map((command, index) => {
    const [first, last] = [before[index], after[index]];
    const ran = (last ?? first)?.outcome;
    return {
      argv: typeof command !== "string" ? command : ran?.ok ? ran.argv : [command],
      exit_code: last?.exitCode ?? null,
      ...(first && { exit_code_before: first.exitCode }),
      summary: [summaryOf(last, first), proofs[index]].filter(Boolean).join("\n"),
    };
  });
}
