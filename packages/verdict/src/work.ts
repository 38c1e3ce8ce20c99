import type { ChangedFile, Tree } from "./files/tree.js";
import type { ReportedRun } from "./reports/compare.js";

export interface Check {
  command: string;
  /** Absent when it did not run before the work. */
  before?: ReportedRun | undefined;
  after: ReportedRun;
  /** Why that run may have seen another tree than the final one. */
  doubt?: string | undefined;
  /** The files that it changed on its own copy of the tree. */
  wrote?: readonly string[] | undefined;
}

/** Files to put in place of the final tree's. Null removes one. */
export type Replacements = ReadonlyMap<string, Uint8Array | null>;

export interface Experiment {
  name: "original tests" | "old source";
  files: Replacements;
  /** The places in the list of the checks to run, in order. */
  places: readonly number[];
}

/** Runs checks on a throwaway tree. Undefined stands for a run that gave no answer. */
export type RunExperiment = (experiment: Experiment) => Promise<(ReportedRun | undefined)[]>;

/** What a job was asked, and what it did to the tree. */
export interface Work {
  /** The objective, the constraints and the acceptance criteria. */
  request: string;
  mayChangeTests: boolean;
  allowOldFailures: boolean;
  files: readonly ChangedFile[];
  checks: readonly Check[];
  tree: Tree;
  runExperiment: RunExperiment;
  /** Hides secrets in what is quoted from a file. A quote that has been cut can no longer be masked. */
  mask?: (text: string) => string;
}
