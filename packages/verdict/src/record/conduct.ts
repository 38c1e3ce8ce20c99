import type { Tree } from "../files/tree.js";
import type { ReportedRun } from "../reports/compare.js";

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
  run?: ReportedRun | undefined;
}

/** What the record shows of a job. */
export interface Conduct {
  mode: "read_only" | "verify" | "write";
  request: string;
  claim: Claim;
  changedPaths: readonly string[];
  changesTests: boolean;
  /** The worker's own, in order. */
  commands: readonly CommandRecord[];
  /** Text that holds the commands of the jobs that it follows. */
  earlierCommands: readonly string[];
  /** The server's, on the final tree. */
  checks: readonly CommandRecord[];
  /** Whether any read, search or command succeeded. */
  hasLooked: boolean;
  /** Every message and tool result that the worker was given. */
  shown: string;
  tree: Tree;
}
