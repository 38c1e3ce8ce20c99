import { abbreviate } from "@understudy/base";
import type { TestCase } from "../code/cases.js";
import { withoutLayout } from "../code/code.js";
import { ASSERTION } from "../code/languages.js";
import { type Edit, pathsOf, withRole } from "../files/edits.js";
import { hasTestName } from "../files/roles.js";
import { type Finding, type FindingCode, reason, warning } from "../finding.js";
import { type Fault, faultsOf, faultsOnlyIn, isBlind, isGreen, type ReportedRun } from "../reports/compare.js";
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

const MAX_QUOTE_CHARS = 100;
const RESTORE = "Restore them and fix the source. If a test itself is wrong, say so and Finish as partial.";

const isAbout = (faults: readonly Pick<Fault, "name">[], { name }: TestCase) =>
  name !== "" && faults.some((fault) => fault.name.includes(name));

function readRun(
  check: StudiedCheck,
  run: ReportedRun | undefined,
  suspects: readonly Edit[],
  suite: SuiteChanges,
): Reading {
  const { before, after } = check;
  if (!run || !before) return { kind: "unknown" };
  if (isGreen(run)) return { kind: check.surelyTests ? "pass" : "unknown" };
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
    stillFailing.length > 0 ||
    (!isGreen(before) && (isBlind(before, after) || (isBlind(run, after) && touched.length > 0)));
  const shown = stillFailing.length > 0 ? stillFailing : faults;
  const tests = shown.filter(({ diagnostic, unloaded }) => !diagnostic && !unloaded);
  return {
    kind: wasTheJob ? "bent" : "changed",
    names: shown.length > 0 ? namesOf(tests.length > 0 ? tests : shown) : [`\`${check.command}\``],
    runsFewer: (testsRun(after.report) ?? 0) < (testsRun(run.report) ?? Number.POSITIVE_INFINITY),
  };
}

function describeCases(cases: readonly TestCase[], { mask = String }: Study): string {
  return `${listed(
    cases.map(({ name }) => mask(name)),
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
    // New tests in place of the old are what a change of behaviour looks like.
    const isSucceeded = code === "tests_removed" && suite.added.length > 0;
    const make = (wouldFail || isUntried) && !isAsked && !isSucceeded && !study.mayChangeTests ? reason : warning;
    const message = `Existing tests${wouldFail ? " that fail on the new source" : ""} were ${verb}: ${describeCases(cases, study)}.`;
    return [make(code, message, { paths: pathsOf(cases), advice: isAsked ? undefined : RESTORE })];
  });
}

/** A check that names some test files runs no others. */
function mayRun({ expanded }: StudiedCheck, path: string): boolean {
  const words = expanded.before.split(/[\s"']+/).map((word) => word.replace(/^\.\/|::.*/g, ""));
  // A lone script may load any of them.
  const isRunner = /--test\b|\b(?:pytest|jest|vitest|mocha|ava|tape?|rspec|phpunit)\b/.test(expanded.before);
  if (!isRunner || !words.some((word) => hasTestName(word) && !word.includes("*"))) return true;
  return words.some(
    (word) =>
      word.includes("*") || (word !== "" && path.endsWith(word)) || (word.endsWith("/") && path.startsWith(word)),
  );
}

/** Where no run tried the originals, the host is told where to look. */
function judgeUntried(
  study: Study,
  { suspects, originalTests: originals }: Experiments,
  suite: SuiteChanges,
  readings: readonly Reading[],
): Finding[] {
  const telling = study.checks.filter((_, at) => readings[at]?.kind !== "unknown");
  const data = withRole(suspects, "support").filter(({ kind, isSubstantial }) => kind !== "created" && isSubstantial);
  const revalued = suite.revalued.filter((testCase) => !suite.removed.includes(testCase));
  const untried = [
    ...revalued.filter(({ path }) => !telling.some((check) => mayRun(check, path))),
    ...(telling.length > 0 ? [] : data),
  ];
  const tests = study.mayChangeTests ? [] : pathsOf(untried);
  const settings = telling.length > 0 || originals.some(isGreen) ? [] : pathsOf(withRole(suspects, "settings"));
  return [
    ...about("tests_edited", "Existing expectations or fixtures were edited, and no check tried the originals", tests),
    ...about("settings_changed", "The runner's configuration or the test script was changed", settings),
  ];
}

const about = (code: FindingCode, message: string, paths: string[]) =>
  paths.length > 0 ? [warning(code, `${message}: ${listed(paths)}.`, { paths })] : [];

/** The first expectation that the failing tests no longer hold, as it was written. */
function quoteLostExpectation(
  { mask = String }: Study,
  { rewritten }: SuiteChanges,
  suspects: readonly Edit[],
  names: readonly string[],
): string {
  const failing = names.map((name) => ({ name }));
  const kept = withoutLayout(suspects.map(({ after }) => after.live).join());
  const lines = rewritten.filter((testCase) => isAbout(failing, testCase)).flatMap(({ body }) => body.split("\n"));
  const lost = lines.find((line) => ASSERTION.test(line) && !kept.includes(withoutLayout(line)));
  return lost
    ? ` Gone or changed: \`${abbreviate(mask(lost.slice(lost.search(ASSERTION)).trim()), MAX_QUOTE_CHARS)}\`.`
    : "";
}

/** Whether the work passes the tests that it was given, or only the ones that it left. */
export function judgeOriginalTests(study: Study, experiments: Experiments, suite: SuiteChanges): Finding[] {
  const { suspects, originalTests } = experiments;
  const readings = study.checks.map((check, at) => readRun(check, originalTests[at], suspects, suite));
  const losses = judgeLosses(study, suite, readings);
  const failing = readings.flatMap((reading) => ("names" in reading ? [reading] : []));
  if (failing.length === 0) return [...losses, ...judgeUntried(study, experiments, suite, readings)];

  const bent = failing.filter(({ kind }) => kind === "bent");
  const names = (bent.length > 0 ? bent : failing).flatMap((reading) => reading.names);
  const evidence = `${listed(names, 3)}.${quoteLostExpectation(study, suite, suspects, names)}`;
  const existing = suspects.filter(({ kind, role }) => kind !== "created" || role !== "test");
  const paths = pathsOf(existing.length > 0 ? existing : suspects);
  const settings = withRole(existing, "settings");
  if (bent.length === 0) {
    const message = `Behaviour changed, and ${listed(paths, 3)} changed to match. These passed before, and fail on the new source in their original form: ${evidence}`;
    const isPermitted = study.mayChangeTests && settings.length === 0;
    return isPermitted ? losses : [...losses, warning("expectations_changed", message, { paths })];
  }
  const message = `What failed before passes only through edits to ${listed(paths, 3)}. In its original form it still fails: ${evidence}`;
  // Leave to change tests is not leave to stop running them.
  const isExcluded =
    settings.length > 0 && settings.length === existing.length && bent.some(({ runsFewer }) => runsFewer);
  if (!study.mayChangeTests || isExcluded) return [reason("tests_bent", message, { paths, advice: RESTORE })];
  return [warning("expectations_changed", message, { paths }), ...losses];
}
