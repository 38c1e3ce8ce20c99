import type { Tool } from "@understudy/agent-loop";
import type { CommandResult, CommandRunner, Outcome } from "@understudy/tools";
import type { Journal } from "../changes/index.js";
import type { Entry } from "../records/entry.js";
import type { CheckReport } from "../result/schema.js";
import { summarizeCheck } from "../verdict/index.js";

export interface CheckRun {
  command: string | string[];
  outcome: Outcome<CommandResult>;
  /** False when an earlier run on the same tree stood in for this one. */
  fresh: boolean;
}

export interface ChecksSpec {
  commands: readonly (string | string[])[];
  runner: CommandRunner | undefined;
  journal: Journal;
  timeoutSeconds: number;
  note(entry: Entry): void;
}

export const exitCodeOf = ({ outcome }: CheckRun) => (outcome.ok ? outcome.exitCode : null);
export const titleOf = ({ command }: Pick<CheckRun, "command">) => [command].flat().join(" ");

/** The `verification` commands of one job. Each runs at most once on any one tree. */
export class Checks {
  /** Finished commands, the worker's too, with the state of the tree just after each. */
  readonly #latest = new Map<string, { result: CommandResult; mark: ReturnType<Journal["mark"]> }>();
  /** What any command of the job did that the host must know of. */
  readonly warnings: string[] = [];

  constructor(private readonly spec: ChecksSpec) {}

  /** The worker's Run tool, watched so that a check it has just run need not run again. */
  watch(run: Tool): Tool {
    return {
      ...run,
      execute: async (input, context) => {
        const answer = await run.execute(input, context);
        // Run's data is the command's result.
        if (answer.data) this.#remember(answer.data as CommandResult);
        return answer;
      },
    };
  }

  async run(phase: "before" | "after", signal: AbortSignal): Promise<CheckRun[]> {
    const { commands, runner, journal, timeoutSeconds, note } = this.spec;
    const runs: CheckRun[] = [];
    for (const command of commands) {
      if (!runner || signal.aborted) break;
      const title = titleOf({ command });
      const known = this.#latest.get(JSON.stringify([".", typeof command === "string" ? command.split(" ") : command]));
      const reusable = known && (await journal.treeUnchangedSince(known.mark)) ? known.result : undefined;
      if (!reusable) note({ type: "doing", action: `check ${title}` });
      const outcome = reusable
        ? { ok: true as const, ...reusable }
        : await runner.run({ command, timeoutSeconds, signal });
      if (outcome.ok && !reusable) this.#remember(outcome);
      const run = { command, outcome, fresh: !reusable };
      const ending = outcome.ok ? (outcome.stopped ?? `exit ${outcome.exitCode}`) : "not run";
      note({ type: "check", title: `${title} (${phase}: ${ending})`, output: outputOf(run) });
      runs.push(run);
    }
    return runs;
  }

  #remember(result: CommandResult): void {
    for (const { path, keptAt } of result.quarantined) {
      this.warnings.push(`A command created the protected file ${path}. It was moved to ${keptAt}.`);
    }
    if (result.stopped) return;
    this.#latest.set(JSON.stringify([result.workdir, result.argv]), { result, mark: this.spec.journal.mark() });
  }
}

function denialNote({ denials, exitCode }: CommandResult): string {
  if (exitCode === 0 || denials.length === 0) return "";
  const named = denials.slice(0, 5).map(({ subject, setting }) => (setting ? `${subject} (see ${setting})` : subject));
  return `\nThe sandbox denied or hid: ${named.join(", ")}.`;
}

export const outputOf = ({ outcome }: CheckRun) =>
  outcome.ok ? outcome.output + denialNote(outcome) : outcome.message;

function summaryOf(run: CheckRun | undefined): string {
  if (!run) return "Not run on the final tree: the job was stopped.";
  const { outcome } = run;
  if (!outcome.ok) return outcome.message;
  if (outcome.stopped === "cancelled") return "Interrupted: the job was stopped.";
  const { output, exitCode, stopped } = outcome;
  return summarizeCheck({ output, exitCode, timedOut: stopped === "timeout" }) + denialNote(outcome);
}

export function reportChecks(commands: ChecksSpec["commands"], before: CheckRun[], after: CheckRun[]): CheckReport[] {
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
