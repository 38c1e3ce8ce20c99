export interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

export interface FailedTest {
  name: string;
  /** What the runner printed about it. */
  detail: string;
  /** A file or package that did not load or build, and so stands for tests that never ran. */
  unloaded?: boolean;
}

/** An error from a compiler or a linter. */
export interface Diagnostic {
  path: string;
  line: number;
  rule: string;
  message: string;
  /** From a linter or type checker. A compiler's error, unlike it, keeps tests from running. */
  isLint: boolean;
}

/** What one runner's part of an output says. */
export interface Reading {
  /** Absent where the runner does not count, as `go test` without `-v`. */
  counts?: Counts | undefined;
  failures: FailedTest[];
}

/** What one run of a check says. With no runner and no diagnostic, only its exit code speaks. */
export interface TestReport extends Reading {
  runners: string[];
  diagnostics: Diagnostic[];
  /** The commands that a package manager says it started. */
  started: string[];
  /** The telling end of the output. */
  tail: string[];
}

export const NO_TESTS: Counts = { passed: 0, failed: 0, skipped: 0 };

export const addCounts = (all: readonly Counts[]): Counts =>
  all.reduce(
    (sum, { passed, failed, skipped }) => ({
      passed: sum.passed + passed,
      failed: sum.failed + failed,
      skipped: sum.skipped + skipped,
    }),
    NO_TESTS,
  );

export const testsRun = ({ counts }: Reading) => counts && counts.passed + counts.failed;
