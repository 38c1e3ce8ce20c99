import { compareRuns, faultsOf, isGreen, type ReportedRun } from "@understudy/verdict";

/** Over all the checks. A lint error counts as a failed test, and a check that names no tests as one test. */
export interface TestTotals {
  passed: number;
  failed: number;
  /** Those of the failed that did not fail before the work. */
  broke: number;
  /** The names of the failed, those that broke first. */
  failing: string[];
}

export function totalTests(
  checks: readonly { command: string; before?: ReportedRun | undefined; after: ReportedRun }[],
): TestTotals {
  const totals = { passed: 0, failed: 0 };
  const [broke, old]: [string[], string[]] = [[], []];
  for (const { command, before, after } of checks) {
    const { counts } = after.report;
    totals.passed += counts?.passed ?? Number(isGreen(after));
    if (isGreen(after)) continue;
    const faults = faultsOf(after);
    totals.failed += Math.max(counts?.failed ?? 0, faults.length, 1);
    if (faults.length === 0) (isGreen(before) ? broke : old).push(command);
    const fresh = new Set(before && compareRuns(before, after).broke.map(({ key }) => key));
    for (const { key, name } of faults) (fresh.has(key) ? broke : old).push(name);
  }
  return { ...totals, broke: broke.length, failing: [...broke, ...old] };
}
