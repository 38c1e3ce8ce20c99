import { quoted, type Refusal, refuse } from "../verdict.js";
import type { CommandSpec, CommandVerdict } from "./allowed.js";
import { judgeConfined } from "./confined.js";
import { type Context, UNKNOWN } from "./context.js";
import { judgeStrictly } from "./strict.js";

const MAX_COMMAND_CHARS = 100_000;
/** A word that only a shell would act on. */
const OPERATOR = /^(?:&&|\|\|?|\|&|;|&|\d?>>?|&>>?|<|\d?>&\d|\d?>>?\/dev\/null)$|^(?:&&|\|\|?|;) | (?:&&|\|\|)$/;

/** Judges a command of the worker's. A script's exit code is that of its last command, as in any shell. */
export const judgeCommand = (spec: CommandSpec): CommandVerdict => judge(spec, false);

/** Judges a command whose exit code is evidence: every part of it runs, and a failure of any part fails it. */
export const judgeCheck = (spec: CommandSpec): CommandVerdict => judge(spec, true);

function judge(spec: CommandSpec, isCheck: boolean): CommandVerdict {
  const { command, root, top = root, rules = {} } = spec;
  const shell = rules.strict ? undefined : spec.shell;
  const problem =
    sizeProblem(typeof command === "string" ? [command] : command) ??
    (isCheck && typeof command !== "string" ? strayOperator(command, shell !== undefined) : undefined);
  if (problem) return problem;
  const context: Context = {
    ...spec,
    top,
    rules,
    workdir: ".",
    namedPaths: new Set(),
    depth: 0,
    confined: Boolean(shell),
  };
  const verdict = shell ? judgeConfined(spec, shell, isCheck, context) : judgeStrictly(spec, isCheck, context);
  return verdict.ok ? verdict : { ...verdict, message: verdict.message.replaceAll(UNKNOWN, "$…") };
}

function sizeProblem(parts: readonly string[]): Refusal | undefined {
  if (parts.reduce((total, part) => total + part.length + 1, 0) > MAX_COMMAND_CHARS) {
    return refuse(
      "invalid_command",
      `the command is longer than ${MAX_COMMAND_CHARS} characters. Name folders instead of listing files, and make files with Write.`,
    );
  }
  const holdsNul = parts.some((part) => part.includes("\0"));
  return holdsNul ? refuse("invalid_command", "the command holds a NUL character. Remove it.") : undefined;
}

/** The first program would take the operator and all after it as arguments, and the rest would never run. */
function strayOperator(argv: readonly string[], hasShell: boolean): Refusal | undefined {
  const endsExec = (word: string) => word === ";" && argv.some((each) => /^-(?:exec|ok)(?:dir)?$/.test(each));
  const operator = argv.find((word) => OPERATOR.test(word) && !endsExec(word) && !(hasShell && word === "&&"));
  if (operator === undefined) return undefined;
  const fix = hasShell ? "Give the check as one string" : "Give each command as a check of its own";
  return refuse("shell_syntax", `in an array, ${quoted(operator)} would be an argument and not shell syntax. ${fix}.`);
}
