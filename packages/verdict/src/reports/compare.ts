import { without } from "../multiset.js";
import { type Diagnostic, type FailedTest, type TestReport, testsRun } from "./report.js";

/** One run of one check. */
export interface ReportedRun {
  /** Null when it was stopped, or did not start. */
  exitCode: number | null;
  report: TestReport;
}

/** A failed test, or a diagnostic. */
export interface Fault extends FailedTest {
  /** The same from run to run. A diagnostic's leaves out its line, which moves. */
  key: string;
  /** Absent for a test. */
  diagnostic?: Diagnostic;
}

export interface Progress {
  fixed: Fault[];
  broke: Fault[];
  stillFailing: Fault[];
}

export const isGreen = (run: ReportedRun | undefined) => run?.exitCode === 0;

export function faultsOf({ exitCode, report }: ReportedRun): Fault[] {
  const tests = report.failures.map((failure) => ({ ...failure, key: failure.name }));
  // Tests of compilers and linters print diagnostics when they pass.
  const diagnostics = (exitCode === 0 ? [] : report.diagnostics).map((diagnostic) => {
    const { path, line, rule, message } = diagnostic;
    return {
      name: `${path}:${line}${rule && ` ${rule}`}`,
      detail: message,
      key: `${path} ${rule} ${message}`,
      diagnostic,
    };
  });
  return [...diagnostics, ...tests];
}

/** Whether a run was red without getting to tests that the other run did, so that it does not say how they stood. */
export function isBlind(run: ReportedRun, other: ReportedRun): boolean {
  const hidesTests = faultsOnlyIn(run, other).some(({ unloaded, diagnostic }) => unloaded || diagnostic);
  return !isGreen(run) && (faultsOf(run).length === 0 || hidesTests);
}

/** Whether a red run ended before any test, compiler or linter had its say. */
export const ranNoTest = (run: ReportedRun) =>
  !run.report.counts?.passed && faultsOf(run).every(({ unloaded }) => unloaded);

export const faultsOnlyIn = (run: ReportedRun, other: ReportedRun) =>
  without(faultsOf(run), faultsOf(other), ({ key }) => key);

/** Whether a red run's faults are all named, and no test was kept from running. */
function isAccountedFor(run: ReportedRun, other: ReportedRun): boolean {
  const { failures, counts } = run.report;
  if (run.exitCode === null || faultsOf(run).length === 0 || failures.length < (counts?.failed ?? 0)) return false;
  const newlyUnloaded = faultsOnlyIn(run, other).some(({ unloaded }) => unloaded);
  const lostRunner = other.report.runners.some((runner) => !run.report.runners.includes(runner));
  return !newlyUnloaded && !lostRunner;
}

export function compareRuns(before: ReportedRun, after: ReportedRun): Progress {
  const broke = faultsOnlyIn(after, before);
  return {
    // A test that did not get to run was not fixed.
    fixed: isGreen(after) || isAccountedFor(after, before) ? faultsOnlyIn(before, after) : [],
    broke,
    stillFailing: without(faultsOf(after), broke, ({ key }) => key),
  };
}

/** Whether a red check is red for no reason but what failed before, with no fewer tests run to show it. */
export function failsOnlyAsBefore(before: ReportedRun, after: ReportedRun): boolean {
  if (isGreen(before) || before.exitCode === null || !isAccountedFor(after, before)) return false;
  const { counts, failures } = after.report;
  const hidesTests = counts
    ? counts.passed === 0 && counts.failed <= failures.filter(({ unloaded }) => unloaded).length
    : failures.some(({ unloaded }) => unloaded);
  const ranFewer = (testsRun(after.report) ?? 0) < (testsRun(before.report) ?? 0);
  return faultsOnlyIn(after, before).length === 0 && !hidesTests && !ranFewer;
}
