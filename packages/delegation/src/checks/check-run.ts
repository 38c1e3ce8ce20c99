import type { Outcome } from "@understudy/base";
import type { CheckLayer, CheckResult } from "@understudy/tools";
import { summarizeCheck } from "@understudy/verdict";
import type { JobEvent } from "../schema/events.js";
import type { CheckReport } from "../schema/result.js";

export interface CheckRun {
  command: string | string[];
  outcome: Outcome<CheckResult>;
}

/** The `verification` commands of a job, and how to run them. */
export interface CheckPlan {
  commands: readonly (string | string[])[];
  timeoutSeconds: number;
  note(event: JobEvent): void;
}

export const exitCodeOf = ({ outcome }: CheckRun) => (outcome.ok ? outcome.exitCode : null);
export const titleOf = ({ command }: Pick<CheckRun, "command">) => [command].flat().join(" ");

/** Runs the checks in order on one layer, and closes it. `phase` names the round in the log. */
export async function runChecks(
  plan: CheckPlan,
  layer: CheckLayer,
  phase: string,
  signal: AbortSignal,
): Promise<CheckRun[]> {
  const runs: CheckRun[] = [];
  try {
    for (const command of plan.commands) {
      if (signal.aborted) break;
      plan.note({ type: "doing", action: `check ${titleOf({ command })}` });
      const run = { command, outcome: await layer.run({ command, timeoutSeconds: plan.timeoutSeconds, signal }) };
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

function denialNote({ denials, exitCode }: CheckResult): string {
  if (exitCode === 0 || denials.length === 0) return "";
  const named = denials.slice(0, 5).map(({ subject, setting }) => (setting ? `${subject} (see ${setting})` : subject));
  return `\nThe sandbox denied or hid: ${named.join(", ")}.`;
}

export const outputOf = ({ outcome }: CheckRun) =>
  outcome.ok ? outcome.output + denialNote(outcome) : outcome.message;

export function summaryOf(run: CheckRun | undefined): string {
  if (!run) return "Not run on the final tree: the job was stopped.";
  const { outcome } = run;
  if (!outcome.ok) return outcome.message;
  if (outcome.stopped === "cancelled") return "Interrupted: the job was stopped.";
  const { output, exitCode, stopped } = outcome;
  return summarizeCheck({ output, exitCode, timedOut: stopped === "timeout" }) + denialNote(outcome);
}

export function reportChecks(
  commands: CheckPlan["commands"],
  before: readonly CheckRun[],
  after: readonly CheckRun[],
): CheckReport[] {
  return commands.map((command, index) => {
    const [first, last] = [before[index], after[index]];
    const ran = (last ?? first)?.outcome;
    return {
      argv: typeof command !== "string" ? command : ran?.ok ? ran.argv : [command],
      exit_code: last ? exitCodeOf(last) : null,
      ...(first && { exit_code_before: exitCodeOf(first) }),
      summary: summaryOf(last),
    };
  });
}
