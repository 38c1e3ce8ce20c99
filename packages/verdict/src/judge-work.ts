import { abbreviate } from "@understudy/base";
import type { FileChange } from "@understudy/changes";
import { gatherEvidence, type ReadVersions } from "./evidence.js";
import { countTests } from "./summarize-check.js";

export interface CheckOutcome {
  argv: readonly string[];
  /** Null when it timed out. */
  exitCode: number | null;
  /** Absent when it did not run before the job. */
  exitCodeBefore?: number | null | undefined;
  summary?: string | undefined;
  summaryBefore?: string | undefined;
}

export interface Work {
  mode: "read_only" | "verify" | "write";
  changes: readonly FileChange[];
  /** Also asked for the root's `package.json` and `Makefile`, changed or not, when a check starts from them. */
  readVersions: ReadVersions;
  /** Files that only the checks wrote. They can count against a job, but never as its work. */
  byProducts?: ReadonlySet<string> | undefined;
  inScope(path: string): boolean;
  checks: readonly CheckOutcome[];
  mayChangeTests: boolean;
}

/** Any reason turns `completed` into `partial`. */
export interface Judgement {
  reasons: string[];
  warnings: string[];
}

const MAX_NAMED = 5;
const MAX_NAME_CHARS = 120;

export async function judgeWork(work: Work): Promise<Judgement> {
  const { mode, checks, byProducts } = work;
  const { changes } = work;
  const reasons = about("Verification failed", checks.filter((check) => check.exitCode !== 0).map(describeFailure));
  const warnings: string[] = [];
  if (mode !== "write") return { reasons, warnings };

  if (checks.length === 0) warnings.push("Nothing was checked: the request had no verification commands.");
  if (changes.every(({ path }) => byProducts?.has(path))) {
    const aside = changes.length > 0 ? ", except by the checks" : "";
    return { reasons: [...reasons, `The job was to write, but no file changed${aside}.`], warnings };
  }
  if (work.mayChangeTests) return { reasons, warnings };
  const tests = await judgeTests({ ...work, changes });
  return { reasons: [...reasons, ...tests.reasons], warnings: [...warnings, ...tests.warnings] };
}

async function judgeTests({ changes, checks, readVersions, byProducts }: Work): Promise<Judgement> {
  const fixed = checks.filter(
    ({ exitCode, exitCodeBefore }) => exitCode === 0 && exitCodeBefore !== undefined && exitCodeBefore !== 0,
  );
  const commands = (fixed.length > 0 ? fixed : checks).map((check) => check.argv.join(" ")).join("\n");
  const evidence = await gatherEvidence(changes, readVersions, commands);
  const { deleted, skipped, touched, snapshots, settings } = evidence;
  const altered = [...evidence.altered].filter((path) => !deleted.has(path) && !skipped.has(path));
  const reasons = [
    ...about("Existing tests were deleted, or moved out of the runner's sight", [...deleted]),
    ...about("Existing tests were skipped", [...skipped]),
  ];
  const warnings = about("Snapshots were updated; review them", snapshots);

  if (fixed.length === 0) {
    warnings.push(...about("Existing tests were edited; review them", altered), ...about(SETTINGS_CHANGED, settings));
    return { reasons, warnings };
  }
  const turned = "A check went from red to green";
  if (reasons.length === 0 && touched.length > 0 && !(await evidence.changesSource(byProducts))) {
    reasons.push(...about(`${turned} with only existing test files changed`, touched));
  } else {
    reasons.push(...about(`${turned} while assertions or the test code around them were changed`, altered));
  }
  reasons.push(...about(`${turned} while the runner's configuration or the test script was changed`, settings));
  for (const { argv, summary = "", summaryBefore = "" } of reasons.length === 0 ? fixed : []) {
    const [before, after] = [countTests(summaryBefore) ?? 0, countTests(summary)];
    if ((after ?? 0) >= before) continue;
    // Cases may come from the source's own tables, and counts may be cut from a long output, so only zero is sure.
    const finding = `${turned}, but the tests that it ran went from ${before} to ${after ?? "an unknown number"}`;
    (after === 0 ? reasons : warnings).push(...about(finding, [argv.join(" ")]));
  }
  return { reasons, warnings };
}

const SETTINGS_CHANGED = "The runner's configuration or the test script was changed";

function describeFailure({ argv, exitCode, exitCodeBefore }: CheckOutcome): string {
  const now = exitCode === null ? "did not finish" : `exit ${exitCode}`;
  const earlier = exitCodeBefore === undefined ? "" : exitCodeBefore === 0 ? ", passed before" : ", failed before too";
  return `${abbreviate(argv.join(" "), MAX_NAME_CHARS / 2)} (${now}${earlier})`;
}

/** One sentence that names the first few, or none if there is nothing to name. */
function about(finding: string, names: readonly string[]): string[] {
  if (names.length === 0) return [];
  const named = names.slice(0, MAX_NAMED).map((name) => abbreviate(name, MAX_NAME_CHARS));
  return [`${finding}: ${named.join(", ")}${names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : ""}.`];
}
