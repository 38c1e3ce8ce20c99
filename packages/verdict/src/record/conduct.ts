import type { Tree } from "../files/tree.js";
import type { CheckRun } from "../reports/compare.js";

/** What the worker says it did. */
export interface Claim {
  status: "completed" | "partial" | "blocked";
  summary: string;
  unresolved: readonly string[];
  /** Its other prose that may cite the tree. */
  notes: readonly string[];
}

export interface CommandRecord {
  command: string;
  /** Absent when it was refused. */
  run?: CheckRun | undefined;
}

/** What the record shows of a job and of those that it follows. */
export interface Conduct {
  mode: "read_only" | "verify" | "write";
  request: string;
  claim: Claim;
  changedPaths: readonly string[];
  changesTests: boolean;
  /** The worker's own, in order. */
  commands: readonly CommandRecord[];
  /** The server's, on the final tree. */
  checks: readonly CommandRecord[];
  /** Whether any read, search or command succeeded. */
  hasLooked: boolean;
  /** Every message and tool result that the worker was given. */
  shown: string;
  tree: Tree;
}
