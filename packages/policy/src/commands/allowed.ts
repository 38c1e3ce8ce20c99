import type { CommandRules } from "../options.js";
import type { PathPolicy } from "../paths/policy.js";
import type { Refusal } from "../verdict.js";

export interface CommandSpec {
  /** An argv array, or a string of shell syntax. */
  command: string | readonly string[];
  /** Relative to `root`, or absolute. Under the strict rules it must lie inside. */
  workdir?: string | undefined;
  root: string;
  paths: PathPolicy;
  rules?: Partial<CommandRules> | undefined;
  /** The shell to run scripts with. Name one only where commands are confined; without it the strict rules apply. */
  shell?: "bash" | "sh" | undefined;
  /** With a shell: the repository around `root`. A command may start anywhere in it, and run its scripts. */
  top?: string | undefined;
  /** With a shell: the commands' own temporary folder, if it is not under `/tmp`. */
  scratch?: string | undefined;
  /** With a shell: whether the project has installed a program of this name, as seen from `workdir`. */
  isProjectTool?(name: string, workdir: string): boolean;
}

export interface AllowedCommand {
  ok: true;
  /** What to spawn. A bare `argv[0]` must be looked up on PATH; git's must be found outside the workspace. */
  argv: string[];
  /** The words as they were asked for, to show in results: git's `argv` is long. A script is one word. */
  asked: string[];
  /** Whether `argv` starts a shell. Its exit code then depends on whether it was judged as a check. */
  isScript: boolean;
  /** Relative to the root, after any leading `cd`. It starts with `..` only on the way to `top`. The caller follows links. */
  workdir: string;
  /** Workspace paths that the arguments may name. The caller judges the real path of those that exist. */
  namedPaths: string[];
  /** For git: run this argv first, and add `filterOverrides(its output)` to the command's environment. */
  filterProbe?: string[];
  /** For git: if `probe` succeeds, its output gives an argv that hides as much and is far quicker on many files. */
  shortcut?: { probe: string[]; argv(probeOutput: string): string[] };
}

export type CommandVerdict = AllowedCommand | Refusal;
