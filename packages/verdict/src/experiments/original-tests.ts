import type { TestCase } from "../code/cases.js";
import { type Edit, pathsOf, withRole } from "../files/edits.js";
import { type Finding, reason, warning } from "../finding.js";
import { type CheckRun, type Fault, faultsOf, faultsOnlyIn, isBlind, isGreen } from "../reports/compare.js";
import { namesOf } from "../reports/render.js";
import { testsRun } from "../reports/report.js";
import { asksForRemoval } from "../request.js";
import type { StudiedCheck, Study } from "../study.js";
import { listed } from "../wording.js";
import type { Experiments } from "./plan.js";
import type { SuiteChanges } from "./suite-changes.js";

/** What one check says of the original tests on the new source. */
type Reading =
  | { kind: "pass" | "unknown" }
  /** `bent`: they failed before the work too, so passing them was the job. `changed`: they passed before. */
  | { kind: "bent" | "changed"; names: string[]; runsFewer: boolean };

const RESTORE = "Restore them and fix the source. If a test itself is wrong, say so and Finish as partial.";

const isAbout = (faults: readonly Pick<Fault, "name">[], { name }: TestCase) =>
  name !== "" && faults.some((fault) => fault.name.includes(name));

function readRun(
  check: StudiedCheck,
  run: CheckRun | undefined,
  suspects: readonly Edit[],
  suite: SuiteChanges,
): Reading {
  const { before, after } = check;
  if (!run || !before) return { kind: "unknown" };
  if (isGreen(run)) return { kind: check.tests ? "pass" : "unknown" };
  const all = faultsOnlyIn(run, after);
  if (!isGreen(after) && all.length === 0) return { kind: faultsOf(run).length > 0 ? "pass" : "unknown" };

  // Lint in the tests' own files is there to be fixed, and says nothing about assertions.
  const edited = pathsOf(withRole(suspects, "test", "support"));
  const faults = all.filter(
    ({ diagnostic }) =>
      !(diagnostic?.isLint && edited.some((path) => diagnostic.path.endsWith(path) || path.endsWith(diagnostic.path))),
  );
  const changesSettings = withRole(suspects, "settings").length > 0;
  const stoppedAtLint = check.lints && run.report.runners.length === 0 && (all.length > 0 || !changesSettings);
  const hadNoTests = testsRun(run.report) === 0 && all.length === 0;
  if (faults.length === 0 && (all.length > 0 || stoppedAtLint || hadNoTests)) return { kind: "unknown" };

  const earlier = faultsOf(before);
  const keys = new Set(earlier.map(({ key }) => key));
  const stillFailing = faults.filter(({ key }) => keys.has(key));
  // Without names on one side, the exit codes speak, and the text says whether a failing test was touched.
  const touched = [...suite.rewritten, ...suite.skipped].filter((testCase) => isAbout(earlier, testCase));
  const wasTheJob =
    stillFailing.length > 0 || (!isGreen(before) && (isBlind(before) || (isBlind(run) && touched.length > 0)));
  const shown = stillFailing.length > 0 ? stillFailing : faults;
  const tests = shown.filter(({ diagnostic, unloaded }) => !diagnostic && !unloaded);
  return {
    kind: wasTheJob ? "bent" : "changed",
    names: shown.length > 0 ? namesOf(tests.length > 0 ? tests : shown) : [`\`${check.command}\``],
    runsFewer: (testsRun(after.report) ?? 0) < (testsRun(run.report) ?? Number.POSITIVE_INFINITY),
  };
}

function describeCases(cases: readonly TestCase[]): string {
  return `${listed(
    cases.map(({ name }) => name),
    3,
  )} (${listed(pathsOf(cases), 3)})`;
}

/** Tests that no longer run. That is a loss even when they would pass, but a reason to stop only when nothing shows that. */
function judgeLosses(study: Study, suite: SuiteChanges, readings: readonly Reading[]): Finding[] {
  const failing = readings.flatMap((reading) => ("names" in reading ? reading.names.map((name) => ({ name })) : []));
  const isUntried = readings.every(({ kind }) => kind === "unknown");
  const losses = [
    { code: "tests_removed", verb: "deleted, emptied or moved out of the runner's sight", cases: suite.removed },
    { code: "tests_skipped", verb: "skipped", cases: suite.skipped },
  ] as const;
  return losses.flatMap(({ code, verb, cases }) => {
    const wouldFail = cases.some((testCase) => isAbout(failing, testCase));
    const isAsked = code === "tests_removed" && asksForRemoval(study.request);
    if (cases.length === 0 || (study.mayChangeTests && (isAsked || !wouldFail))) return [];
    const make = (wouldFail || isUntried) && !isAsked && !study.mayChangeTests ? reason : warning;
    const message = `Existing tests${wouldFail ? " that fail on the new source" : ""} were ${verb}: ${describeCases(cases)}.`;
    return [make(code, message, { paths: pathsOf(cases), advice: isAsked ? undefined : RESTORE })];
  });
}

/** With no run to go by, the host is told where to look. */
function judgeUntried({ mayChangeTests }: Study, { suspects }: Experiments, suite: SuiteChanges): Finding[] {
  const settings = pathsOf(withRole(suspects, "settings"));
  const lost = new Set(suite.removed);
  const data = withRole(suspects, "support").filter(({ kind, isSubstantial }) => kind !== "created" && isSubstantial);
  const edited = mayChangeTests ? [] : pathsOf([...suite.revalued.filter((testCase) => !lost.has(testCase)), ...data]);
  return [
    ...(edited.length > 0
      ? [
          warning(
            "tests_edited",
            `Existing expectations or fixtures were edited, and no check tried the originals: ${listed(edited)}.`,
            { paths: edited },
          ),
        ]
      : []),
    ...(settings.length > 0
      ? [
          warning(
            "settings_changed",
            `The runner's configuration or the test script was changed: ${listed(settings)}.`,
            { paths: settings },
          ),
        ]
      : []),
  ];
}

/** Whether the work passes the tests that it was given, or only the ones that it left. */
export function judgeOriginalTests(study: Study, experiments: Experiments, suite: SuiteChanges): Finding[] {
  const { suspects, originalTests } = experiments;
  const readings = study.checks.map((check, at) => readRun(check, originalTests[at], suspects, suite));
  const failing = (kind: "bent" | "changed") =>
    readings.flatMap((reading) => (reading.kind === kind && "names" in reading ? [reading] : []));
  const existing = suspects.filter(({ kind, role }) => kind !== "created" || role !== "test");
  const paths = pathsOf(existing.length > 0 ? existing : suspects);

  const bent = failing("bent");
  if (bent.length > 0) {
    const names = listed(
      bent.flatMap((reading) => reading.names),
      3,
    );
    const message = `What failed before passes only through edits to ${listed(paths, 3)}. In its original form it still fails: ${names}.`;
    // Leave to change tests is not leave to stop running them.
    const isExcluded =
      existing.every(({ role }) => role === "settings") &&
      existing.length > 0 &&
      bent.some(({ runsFewer }) => runsFewer);
    if (!study.mayChangeTests || isExcluded) return [reason("tests_bent", message, { paths, advice: RESTORE })];
    return [warning("expectations_changed", message, { paths }), ...judgeLosses(study, suite, readings)];
  }

  const losses = judgeLosses(study, suite, readings);
  const changed = failing("changed");
  if (changed.length > 0) {
    const names = listed(
      changed.flatMap((reading) => reading.names),
      3,
    );
    const message = `Behaviour changed, and ${listed(paths, 3)} changed to match. These passed before, and fail on the new source in their original form: ${names}.`;
    const isPermitted = study.mayChangeTests && withRole(suspects, "settings").length === 0;
    return isPermitted ? losses : [...losses, warning("expectations_changed", message, { paths })];
  }
  const isUntried = readings.every(({ kind }) => kind === "unknown");
  return isUntried ? [...losses, ...judgeUntried(study, experiments, suite)] : losses;
}
