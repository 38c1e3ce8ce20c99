import type { CommandRules } from "../options.js";
import type { Refusal } from "../verdict.js";
import type { CommandSpec } from "./allowed.js";

/** What is known while one command is judged. */
export interface Context extends Pick<CommandSpec, "root" | "paths" | "scratch" | "isProjectTool"> {
  /** The root, or the repository around it. */
  top: string;
  rules: Partial<CommandRules>;
  /** Where relative arguments start. Options such as `make -C` move it. When confined, it may be absolute. */
  workdir: string;
  namedPaths: Set<string>;
  /** How many wrappers enclose the words being judged. */
  depth: number;
  /** Whether the wider rules apply, which rely on the confinement and the private layer. */
  confined: boolean;
  /** In a script: judges the last `count` words of the current command as a command of their own. */
  judgeWrapped?(count: number, context: Context): Refusal | undefined;
}

/** Stands in a word for text that is known only at run time, such as a variable's value. */
export const UNKNOWN = "\uFDD0";
