import { keepHeadAndTail } from "@understudy/base";
import { type CheckRun, exitCodeOf, outputOf, titleOf } from "./check-run.js";

const MAX_FAILURE_CHARS = 6000;

export const redRuns = (runs: readonly CheckRun[]) => runs.filter((run) => exitCodeOf(run) !== 0);

/** The failed checks as the worker reads them, within one shared allowance. */
export function describeFailures(red: readonly CheckRun[]): string {
  const each = Math.floor(MAX_FAILURE_CHARS / red.length);
  return red
    .map((run) => {
      const ending = exitCodeOf(run) === null ? "did not finish" : `exit ${exitCodeOf(run)}`;
      return `$ ${titleOf(run)} (${ending})\n${keepHeadAndTail(outputOf(run).trim(), each)}`;
    })
    .join("\n");
}

/** Why no work of the model's could turn these checks green, if that is so. */
export function hopelessCheck(runs: readonly CheckRun[]): string | undefined {
  for (const run of redRuns(runs)) {
    const { outcome } = run;
    // The project's own program may be missing only because its build is broken.
    if (!outcome.ok && outcome.code === "program_not_found" && /^[^/\s]+\//.test(titleOf(run))) continue;
    if (!outcome.ok) return `The check \`${titleOf(run)}\` cannot run. ${outcome.message}`;
    if (outcome.denials.some(({ kind }) => kind === "loopback")) {
      return (
        `The check \`${titleOf(run)}\` needs a loopback port, which the sandbox denies. ` +
        "Set commands.allow_loopback (DEEPSEEK_MCP_ALLOW_LOOPBACK=true), which also opens this machine's own services."
      );
    }
  }
  return undefined;
}
