import { isDeepStrictEqual } from "node:util";
import type { Tool } from "@understudy/agent-loop";
import type { Outcome } from "@understudy/base";
import type { Journal } from "@understudy/changes";
import type { CommandResult, CommandRunner } from "@understudy/tools";
import { summarizeCheck } from "@understudy/verdict";
import type { Entry } from "../records/entry.js";
import type { CheckReport } from "../result/schema.js";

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

/** The `verification` commands of one job. One that has just run on the same tree does not run again. */
export class Checks {
  /** By each check's place in the list: its last run, the worker's too, and the state of the tree just after. */
  readonly #latest: ({ result: CommandResult; mark: number } | undefined)[] = [];
  readonly #written = new Set<string>();
  /** What any command of the job did that the host must know of. */
  readonly warnings: string[] = [];

  constructor(private readonly spec: ChecksSpec) {}

  /** The worker's Run tool, watched so that a check it has just run need not run again. */
  watch(run: Tool): Tool {
    return {
      ...run,
      execute: async (input, context) => {
        const start = this.spec.journal.mark();
        const answer = await run.execute(input, context);
        // Run's data is the command's result.
        const result = answer.data as CommandResult | undefined;
        if (result) this.#remember(result, this.#placeOf(result), start);
        return answer;
      },
    };
  }

  async run(phase: "before" | "after", signal: AbortSignal): Promise<CheckRun[]> {
    const { commands, runner, journal, timeoutSeconds, note } = this.spec;
    const runs: CheckRun[] = [];
    for (const [place, command] of commands.entries()) {
      if (!runner || signal.aborted) break;
      const title = titleOf({ command });
      const known = this.#latest[place];
      const reusable = known && (await journal.treeUnchangedSince(known.mark)) ? known.result : undefined;
      if (!reusable) note({ type: "doing", action: `check ${title}` });
      const start = journal.mark();
      const outcome = reusable
        ? { ok: true as const, ...reusable }
        : await runner.run({ command, isCheck: true, timeoutSeconds, signal });
      if (outcome.ok && !reusable) this.#remember(outcome, place, start);
      const run = { command, outcome, fresh: !reusable };
      const ending = outcome.ok ? (outcome.stopped ?? `exit ${outcome.exitCode}`) : "not run";
      note({ type: "check", title: `${title} (${phase}: ${ending})`, output: outputOf(run) });
      runs.push(run);
    }
    return runs;
  }

  /** What the checks wrote and the worker did not edit, such as a coverage report. */
  byProducts(): Set<string> {
    const edited = new Set(this.spec.journal.pathsWrittenBy("tool"));
    return new Set([...this.#written].filter((path) => !edited.has(path)));
  }

  #placeOf({ workdir, argv, isScript }: CommandResult): number {
    if (isScript) return -1;
    const words = (command: string | string[]) => (typeof command === "string" ? command.split(" ") : command);
    return this.spec.commands.findIndex((command) => workdir === "." && isDeepStrictEqual(words(command), argv));
  }

  /** `place` is -1 for a command that is not a check. */
  #remember(result: CommandResult, place: number, start: number): void {
    const { journal } = this.spec;
    for (const { path, keptAt } of result.quarantined) {
      this.warnings.push(`A command created the protected file ${path}. It was moved to ${keptAt}.`);
    }
    // Build output is not compared, so a run stands only while nothing but later checks and git's queries follow it.
    if (result.argv[0] !== "git") this.#latest.splice(Math.max(place, 0));
    if (place < 0) return;
    for (const path of journal.pathsWrittenBy("command", start)) this.#written.add(path);
    this.#latest[place] = result.stopped ? undefined : { result, mark: journal.mark() };
  }
}

function denialNote({ denials, exitCode }: CommandResult): string {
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
