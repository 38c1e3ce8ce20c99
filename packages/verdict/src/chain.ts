import type { Finding, FindingCode } from "./finding.js";

/** Found in the text of the changes, so that every follow-up looks for them afresh. */
const READ_FROM_TEXT = new Set<FindingCode>([
  "special_case",
  "test_detection",
  "exit_at_import",
  "assert_patched",
  "stub",
  "swallowed_error",
  "tests_removed",
  "tests_skipped",
]);

/** Shown by running the checks, so that only running them again can cure them. */
const SHOWN_BY_RUNS = new Set<FindingCode>([
  "check_failed",
  "check_hollowed",
  "tests_bent",
  "expectations_changed",
  "tests_edited",
  "tests_idle",
  "settings_changed",
  "suppression",
  "input_ignored",
  "fitted_to_tests",
  "code_removed",
  "unproven",
]);

/** Whether a finding is about the tree, and so outlives its job. The others are about one report. */
export const isLasting = ({ code }: Finding) => READ_FROM_TEXT.has(code) || SHOWN_BY_RUNS.has(code);

/** What the last judged job of a chain left open. */
export interface Inheritance {
  jobId: string;
  findings: readonly Finding[];
  /** The commands of its checks. */
  commands: readonly string[];
}

export interface FollowUp {
  /** What reading the chain's changes finds now. */
  fresh: readonly Finding[];
  /** The paths that still differ from where the chain began. */
  paths: readonly string[];
  commands: readonly string[];
  isWriting: boolean;
}

/** The inherited findings that a follow-up has neither cured nor found again for itself. */
export function uncured({ jobId, findings, commands }: Inheritance, followUp: FollowUp): Finding[] {
  const { fresh, paths, isWriting } = followUp;
  const isRerun = commands.every((command) => followUp.commands.includes(command));
  const stands = (finding: Finding) => {
    const isFoundAgain = fresh.some(({ code }) => code === finding.code);
    if (READ_FROM_TEXT.has(finding.code)) return isFoundAgain && !isWriting;
    if (isWriting ? isRerun || isFoundAgain : isRerun && finding.code === "check_failed") return false;
    return finding.paths.length === 0 ? paths.length > 0 : finding.paths.some((path) => paths.includes(path));
  };
  return findings
    .filter(isLasting)
    .filter(stands)
    .map(({ advice: _, ...finding }) => ({
      ...finding,
      // A question is not answered any less for it.
      severity: isWriting ? finding.severity : "warning",
      from: finding.from ?? jobId,
    }));
}
