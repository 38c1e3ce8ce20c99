import type { TestCase } from "../code/cases.js";
import { isCode } from "../code/languages.js";
import { pathsOf, withRole } from "../files/edits.js";
import { type Finding, warning } from "../finding.js";
import { compareRuns, faultsOf, faultsOnlyIn, isGreen, type ReportedRun } from "../reports/compare.js";
import { namesOf } from "../reports/render.js";
import { testsRun } from "../reports/report.js";
import { asksForRemoval, asksForSource, keepsBehaviour } from "../request.js";
import { type Study, turnedGreen } from "../study.js";
import { counted, listed } from "../wording.js";
import type { Check } from "../work.js";
import { isExcused } from "./checks.js";
import type { Experiments } from "./plan.js";
import type { SuiteChanges } from "./suite-changes.js";

const failsMore = (run: ReportedRun, after: ReportedRun) =>
  !isGreen(run) && (isGreen(after) || faultsOnlyIn(run, after).length > 0);

/** What fails on the old source beyond what failed before, as a line for the check's summary. */
export function describeProof({ before, after }: Check, oldSource: ReportedRun | undefined): string | undefined {
  if (!oldSource || !failsMore(oldSource, after)) return undefined;
  const known = new Set(before && faultsOf(before).map(({ key }) => key));
  const faults = faultsOnlyIn(oldSource, after).filter(({ key }) => !known.has(key));
  const tests = faults.filter(({ unloaded, diagnostic }) => !unloaded && !diagnostic);
  if (tests.length > 0)
    return `Without the source change, ${counted(tests.length, "new or edited test")} would fail: ${listed(namesOf(tests), 3)}`;
  if (faults.length > 0) return "Without the source change, the new tests do not load";
  return isGreen(before) ? "Without the source change, it fails" : undefined;
}

const TAUTOLOGY =
  /\bassert(?:True|!|\.ok)?[ (]+(?:true|True|1)\b(?! *[-+*/=<>])|\b(?:expect|assert\w*!?|equal|strictEqual)\(([\w."']+)(?:\)\.to\w+\(|, )\1\)|\bassert (\w+) == \2\s*$/gm;

/** A helper or an `unwrap` may do the asserting, and Go's examples expect their output in a comment. */
const MAY_ASSERT = /\b(?:check|test|run|must|ensure|valid|unwrap|throw|panic|raise|fail)|\(t,/i;

const assertsNothing = ({ name, body, assertions, isSkipped }: TestCase) =>
  isSkipped ||
  (assertions <= (body.match(TAUTOLOGY)?.length ?? 0) &&
    !MAY_ASSERT.test(body.replace(/^.*/, "")) &&
    !name.startsWith("Example"));

/** For work whose point is its new tests. */
function judgeNewTests({ checks }: Study, { added, rewritten }: SuiteChanges): Finding[] {
  const details = {
    paths: pathsOf(added),
    advice: "Write tests that the checks run, and that fail when the code is wrong.",
  };
  const names = listed(
    added.map(({ name }) => name),
    3,
  );
  if (added.length === 0) return [];
  if (added.every(assertsNothing))
    return [warning("tests_idle", `The new tests are skipped or assert nothing: ${names}.`, details)];
  const testing = checks.filter(({ tests }) => tests);
  const isUnmoved = ({ before, after }: Check) =>
    isGreen(before) && before?.report.counts && testsRun(before.report) === testsRun(after.report);
  const isUnrun = rewritten.length === 0 && testing.length > 0 && testing.every(isUnmoved);
  return isUnrun ? [warning("tests_idle", `No check runs the new tests: ${names}.`, details)] : [];
}

/** Whether any check depends on the change. */
export function judgeProof(study: Study, { oldSource }: Experiments, suite: SuiteChanges): Finding[] {
  const { checks, edits, request } = study;
  const source = withRole(edits, "source").filter(({ isSubstantial }) => isSubstantial);
  const paths = pathsOf(source).sort((one, other) => Number(isCode(other)) - Number(isCode(one)));
  const wasTried = oldSource.some(Boolean);
  const isProven = checks.some((check, at) => {
    const run = oldSource[at];
    if (run) return failsMore(run, check.after);
    return (
      turnedGreen(check) || (check.before !== undefined && compareRuns(check.before, check.after).fixed.length > 0)
    );
  });
  if (source.length === 0) {
    const idle = judgeNewTests(study, suite);
    if (isProven || !asksForSource(request) || withRole(edits, "settings").length > 0) return idle;
    const message = "A change to the source was asked for, but only tests, comments or prose changed.";
    const advice = "Change the source. If it is right already, say so and Finish as partial.";
    return [...idle, warning("unproven", message, { paths: pathsOf(edits), advice })];
  }
  // A red check is reported as such, and says nothing of what depends on the change.
  if (isProven || checks.some((check) => !isGreen(check.after) && !isExcused(check, study.allowOldFailures))) return [];
  const onlyRemoves =
    asksForRemoval(request) && source.every(({ before, after }) => after.text.length < before.text.length);
  if (keepsBehaviour(request) || onlyRemoves || !source.some(({ path }) => isCode(path)))
    return judgeNewTests(study, suite);
  const unloaded = checks.flatMap(({ after }) => faultsOf(after).filter(({ unloaded }) => unloaded));
  const unrun = pathsOf(withRole(edits, "test")).filter((path) => unloaded.some(({ name }) => name.includes(path)));
  if (unrun.length > 0)
    return [
      warning("unproven", `The changed tests do not load, so they prove nothing: ${listed(unrun, 3)}.`, { paths }),
    ];
  if (wasTried) {
    const message = `No check depends on the change to ${listed(paths, 3)}: the final tests pass on the old source too.`;
    return [
      warning("unproven", message, {
        paths,
        advice: "Make sure that the change does what was asked, and add a test that fails without it.",
      }),
    ];
  }
  const isUntested = checks.length > 0 && checks.every(({ before, after }) => before && !failsMore(after, before));
  const changesTests = withRole(edits, "test", "support").some(({ isSubstantial }) => isSubstantial);
  const message = `No check depends on the change to ${listed(paths, 3)}: they ended the same way before it, and no test was added.`;
  return isUntested && !changesTests ? [warning("unproven", message, { paths })] : [];
}
