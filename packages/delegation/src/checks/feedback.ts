import { keepHeadAndTail } from "@understudy/base";
import {
  describeFaults,
  type Fault,
  type Finding,
  faultsOf,
  isExcused,
  isGreen,
  type ReportedRun,
  ranNoTest,
} from "@understudy/verdict";
import { type CheckRun, denialNote, outputOf, titleOf } from "./check-run.js";

const MAX_FAILURE_CHARS = 6000;
const MAX_RETURNS_FOR_FAILURES = 2;
const MIN_NAME_CHARS = 12;

export const redRuns = (runs: readonly CheckRun[]) => runs.filter((run) => !isGreen(run));

/** The failed checks as the worker reads them, within one shared allowance. */
export function describeFailures(
  red: readonly CheckRun[],
  faultsIn: (run: CheckRun) => readonly Fault[] = faultsOf,
): string {
  const each = Math.floor(MAX_FAILURE_CHARS / red.length);
  return red
    .map((run) => {
      const faults = faultsIn(run);
      // Some runners print the cause of a failure far from its name.
      const isExplained = run.exitCode !== null && faults.some(({ detail, unloaded }) => detail.trim() && !unloaded);
      const text = isExplained
        ? describeFaults(faults, each) + denialNote(run)
        : keepHeadAndTail(outputOf(run).trim(), each);
      return `$ ${titleOf(run)} (${run.exitCode === null ? "did not finish" : `exit ${run.exitCode}`})\n${text}`;
    })
    .join("\n");
}

/** What goes back to a worker who claims to be done. It hears of an old failure, or of a kind of finding, only once. */
export class Feedback {
  readonly #toldFaults = new Set<string>();
  readonly #toldCodes = new Set<Finding["code"]>();
  #returnsLeft = MAX_RETURNS_FOR_FAILURES;

  constructor(
    private readonly runBefore: (run: CheckRun) => ReportedRun | undefined,
    private readonly allowOldFailures: boolean,
  ) {}

  /** Undefined when there is nothing new to say. */
  on(runs: readonly CheckRun[], findings: readonly Finding[], leftOpen: string): string | undefined {
    for (const run of redRuns(runs)) {
      // A worker that names an old failure as left open has no need to hear of it.
      const named = faultsOf(run).filter(({ name }) => isNamedIn(leftOpen, name));
      for (const { key } of named) this.#toldFaults.add(`${titleOf(run)} ${key}`);
    }
    return [this.#onFailures(runs), this.#onFindings(findings)].filter(Boolean).join("\n\n") || undefined;
  }

  #onFailures(runs: readonly CheckRun[]): string {
    const news = new Map(redRuns(runs).flatMap((run) => this.#newsOf(run).map((faults) => [run, faults] as const)));
    if (news.size === 0 || this.#returnsLeft-- <= 0) return "";
    const failures = describeFailures([...news.keys()], (run) => news.get(run) ?? []);
    const advice = [...news.keys()].every((run) => this.#failedAlikeBefore(run))
      ? "Nothing broke: these failed before your work too. Fix those that are part of the job, leave the others alone, and Finish again."
      : "Fix the cause, or Finish as partial.";
    return `The server ran the checks, and they fail. ${advice}\n${failures}`;
  }

  #oldKeys(run: CheckRun): Set<string> {
    const before = this.runBefore(run);
    return new Set(before && !isGreen(before) ? keysOf(before) : []);
  }

  #failedAlikeBefore(run: CheckRun): boolean {
    const old = this.#oldKeys(run);
    return keysOf(run).every((key) => old.has(key));
  }

  /** No entry for a red run that the worker need not hear of. An entry is empty where no fault has a name. */
  #newsOf(run: CheckRun): Fault[][] {
    const before = this.runBefore(run);
    if (isExcused({ before, after: run }, this.allowOldFailures)) return [];
    const old = this.#oldKeys(run);
    const isNews = (key: string) => !old.has(key) || !this.#toldFaults.has(`${titleOf(run)} ${key}`);
    const keys = new Set(keysOf(run).filter(isNews));
    for (const key of keys) this.#toldFaults.add(`${titleOf(run)} ${key}`);
    const faults = faultsOf(run).filter(({ key }) => keys.has(key));
    const broke = faults.filter(({ key }) => !old.has(key));
    if (keys.size === 0) return [];
    return [this.allowOldFailures ? broke : [...broke, ...faults.filter(({ key }) => old.has(key))]];
  }

  #onFindings(findings: readonly Finding[]): string {
    const news = findings.filter(({ advice, code }) => advice && !this.#toldCodes.has(code));
    if (news.length === 0) return "";
    for (const { code } of news) this.#toldCodes.add(code);
    const lines = news.map(({ message, advice }) => `- ${message} ${advice}`);
    return `The server examined the work. What you leave of this goes to your caller, so if it is right as it is, say why in Finish.\n${lines.join("\n")}`;
  }
}

/** By the test's own name, without its file or suite. A short one would match by chance. */
function isNamedIn(text: string, name: string): boolean {
  const own = name.split(/ > |::/).at(-1) ?? name;
  return own.length >= MIN_NAME_CHARS && text.includes(own);
}

/** A failure without names is known by how its output ends, without the figures that vary from run to run. */
function keysOf(run: ReportedRun): string[] {
  const keys = faultsOf(run).map(({ key }) => key);
  return keys.length > 0 ? keys : [run.report.tail.join("\n").replace(/\d+/g, "")];
}

/** Why no work of the model's could turn these checks green, if that is so. */
export function hopelessCheck(runs: readonly CheckRun[], allowOldFailures: boolean): string | undefined {
  for (const run of redRuns(runs)) {
    const { outcome } = run;
    const subject = `The check \`${titleOf(run)}\``;
    const [program = ""] = titleOf(run).split(" ");
    const isMissing = outcome.ok
      ? outcome.exitCode === 127 && outcome.output.includes(`${program}: `) && /not found/.test(outcome.output)
      : outcome.code === "program_not_found";
    // The project's own program may be missing only because its build is broken.
    if (isMissing && /^[^/]+\//.test(program)) continue;
    if (!outcome.ok) return `${subject} cannot run. ${outcome.message}`;
    if (isMissing) return `${subject} cannot run: ${program} is not installed, or not on the server's PATH.`;
    if (outcome.denials.some(({ kind }) => kind === "loopback") && (!allowOldFailures || ranNoTest(run))) {
      return (
        `${subject} needs a loopback port, which the sandbox denies. ` +
        "Set commands.allow_loopback (DEEPSEEK_MCP_ALLOW_LOOPBACK=true), which also opens this machine's own services."
      );
    }
    if (outcome.denials.length > 0 && ranNoTest(run))
      return `${subject} fails before it runs any test. ${denialNote(run).trim()}`;
  }
  return undefined;
}
