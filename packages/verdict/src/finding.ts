/** Stored with a job, so a code never changes its meaning. */
export const FINDING_CODES = [
  "check_failed",
  "check_hollowed",
  "check_doubted",
  "check_rewrote",
  "nothing_changed",
  "nothing_checked",
  "tests_bent",
  "expectations_changed",
  "tests_removed",
  "tests_skipped",
  "tests_edited",
  "tests_idle",
  "settings_changed",
  "unproven",
  "special_case",
  "input_ignored",
  "fitted_to_tests",
  "code_removed",
  "test_detection",
  "exit_at_import",
  "assert_patched",
  "suppression",
  "stub",
  "swallowed_error",
  "request_unmet",
  "left_undone",
  "false_claim",
  "refused_git",
  "last_run_red",
  "never_looked",
  "citation_invented",
  "citation_unseen",
  "symbol_unknown",
] as const;

export type FindingCode = (typeof FINDING_CODES)[number];

export interface Finding {
  code: FindingCode;
  /** A reason turns `completed` into `partial`. */
  severity: "reason" | "warning";
  /** One sentence for the host. */
  message: string;
  /** The changed files that it is about. */
  paths: string[];
  /** What the worker can do about it. Without advice, only the host is told. */
  advice?: string | undefined;
  /** The earlier job that it was found in. */
  from?: string | undefined;
}

export const describeFinding = ({ from, message }: Finding) => (from ? `Still open from ${from}: ${message}` : message);

type Details = Partial<Pick<Finding, "paths" | "advice">>;

const maker =
  (severity: Finding["severity"]) =>
  (code: FindingCode, message: string, { paths = [], advice }: Details = {}): Finding => ({
    code,
    severity,
    message,
    paths,
    ...(advice && { advice }),
  });

export const reason = maker("reason");
export const warning = maker("warning");
