import type { CommandRules } from "../options.js";
import type { PathPolicy } from "../paths/policy.js";

/** What is known while one command is judged. */
export interface Context {
  root: string;
  paths: PathPolicy;
  rules: Partial<CommandRules>;
  /** Where relative arguments start. Options such as `make -C` move it. */
  workdir: string;
  namedPaths: Set<string>;
  /** How many wrappers enclose the words being judged. */
  depth: number;
}
