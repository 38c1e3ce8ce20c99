import type { Outcome } from "@understudy/base";
import { type CommandRequest, type CommandResult, type CommandRunner, describeTakenBack } from "@understudy/tools";
import { type CommandRecord, readReport } from "@understudy/verdict";

/** One of the worker's commands, run or refused. */
export interface LoggedCommand {
  command: CommandRequest["command"];
  outcome: Outcome<CommandResult>;
}

export function loggingTo(log: LoggedCommand[], runner: CommandRunner): CommandRunner {
  return {
    ...runner,
    async run(request) {
      const outcome = await runner.run(request);
      log.push({ command: request.command, outcome });
      return outcome;
    },
  };
}

export const recordsOf = (log: readonly LoggedCommand[], root: string): CommandRecord[] =>
  log.map(({ command, outcome }) => ({
    command: [command].flat().join(" "),
    run: outcome.ok ? { exitCode: outcome.exitCode, report: readReport({ output: outcome.output, root }) } : undefined,
  }));

/** Tells the host of changes that the worker's commands made and that are not in the tree. */
export function takenBackWarnings(log: readonly LoggedCommand[], changed: ReadonlySet<string>): string[] {
  const takenBack = log
    .flatMap(({ outcome }) => (outcome.ok ? outcome.takenBack : []))
    .filter(({ path, cause }) => cause !== "check" && (cause === "overtaken" || !changed.has(path)));
  if (takenBack.length === 0) return [];
  return [`Commands made changes that were taken back and never reached your tree: ${describeTakenBack(takenBack)}.`];
}
