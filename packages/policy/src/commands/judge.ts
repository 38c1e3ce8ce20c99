import type { CommandRules } from "../options.js";
import type { PathPolicy } from "../paths/policy.js";
import { type Refusal, refuse } from "../verdict.js";
import type { Context } from "./context.js";
import { asExclusion } from "./git/exclusions.js";
import { FILTER_PROBE } from "./git/filters.js";
import { globsInUse } from "./git/narrowing.js";
import { planGit } from "./git/plan.js";
import { identify } from "./identify.js";
import { judgeInvocation } from "./invocation.js";
import { resolveReadable } from "./path-arguments.js";
import { judgeScript } from "./shell-script.js";
import { splitCommand } from "./split.js";

const MAX_COMMAND_CHARS = 100_000;
const MAX_ARGUMENTS = 2000;

export interface CommandSpec {
  /** An argv array, or a string that is split into words. */
  command: string | readonly string[];
  /** Relative to `root`, or absolute and inside it. */
  workdir?: string | undefined;
  root: string;
  paths: PathPolicy;
  rules?: Partial<CommandRules> | undefined;
}

export interface AllowedCommand {
  ok: true;
  /** What to spawn. A bare `argv[0]` must be looked up on PATH; git's must be found outside the workspace. */
  argv: string[];
  /** The words as they were asked for, to show in results: git's `argv` is long. */
  asked: string[];
  /** Relative to the root, after any leading `cd`. The caller confirms that its real path is a folder inside. */
  workdir: string;
  /** Workspace paths that the arguments may name. The caller judges the real path of those that exist. */
  namedPaths: string[];
  /** For git: run this argv first, and add `filterOverrides(its output)` to the command's environment. */
  filterProbe?: string[];
  /** For git: if `probe` succeeds, its output gives an argv that hides as much and is far quicker on many files. */
  shortcut?: { probe: string[]; argv(probeOutput: string): string[] };
}

export type CommandVerdict = AllowedCommand | Refusal;

export function judgeCommand({ command, workdir, root, paths, rules = {} }: CommandSpec): CommandVerdict {
  const problem = sizeProblem(typeof command === "string" ? [command] : command);
  if (problem) return refuse("invalid_command", problem);
  const context: Context = { root, paths, rules, workdir: ".", namedPaths: new Set(), depth: 0 };
  const split =
    typeof command === "string" ? splitCommand(command) : { ok: true as const, words: [...command], folders: [] };
  if (!split.ok && !(split.code === "shell_syntax" && rules.allow_unsafe_shell)) return split;

  for (const folder of [workdir || ".", ...(split.ok ? split.folders : [])]) {
    const entered = resolveReadable(folder, context);
    if (!entered.ok) return entered;
    context.workdir = entered.path;
  }
  const start = context.workdir;
  const allow = (argv: string[], asked: string[]): AllowedCommand => ({
    ok: true,
    argv,
    asked,
    workdir: start,
    namedPaths: [...context.namedPaths],
  });
  if (!split.ok) {
    const argv = ["sh", "-c", String(command)];
    return judgeScript(String(command), context) ?? allow(argv, argv);
  }

  const { words } = split;
  const [program, ...rest] = words;
  if (!program || words.length > MAX_ARGUMENTS) {
    return refuse(
      "invalid_command",
      `a command needs a program and at most ${MAX_ARGUMENTS} words, as in ["npm", "test"].`,
    );
  }
  const identity = identify(program, context);
  if (!identity.ok) return identity;
  if (identity.name !== "git") return judgeInvocation(words, context) ?? allow(words, words);
  const plan = planGit(rest, context);
  if (!plan.ok) return plan;
  const excluding = (globs: readonly string[]) => [program, ...plan.args, ...globs.map(asExclusion)];
  return {
    ...allow(excluding(plan.excluded), words),
    filterProbe: [program, ...plan.location, ...FILTER_PROBE],
    shortcut: plan.listingArgs && {
      probe: [program, ...plan.listingArgs],
      argv: (listing) => excluding(globsInUse(plan.excluded, listing)),
    },
  };
}

function sizeProblem(parts: readonly string[]): string | undefined {
  if (parts.reduce((total, part) => total + part.length + 1, 0) > MAX_COMMAND_CHARS) {
    return `the command is longer than ${MAX_COMMAND_CHARS} characters. Name folders instead of listing files.`;
  }
  return parts.some((part) => part.includes("\0")) ? "the command holds a NUL character. Remove it." : undefined;
}
