import { decode, type Edit, expandCommand, readEdits } from "./files/edits.js";
import { isGreen } from "./reports/compare.js";
import { LINTER, RUNS_TESTS } from "./steps.js";
import type { Check, Work } from "./work.js";

export interface StudiedCheck extends Check {
  /** With the scripts and recipes that it stands for, before the work and after. */
  expanded: { before: string; after: string };
  lints: boolean;
  /** False for a check that only lints, formats or checks types. An unknown program is taken to test. */
  tests: boolean;
  /** Whether its output or its name shows that. Only then does its passing vouch for a test. */
  surelyTests: boolean;
}

/** The work, with each change and each check given its role. */
export interface Study extends Omit<Work, "checks"> {
  checks: StudiedCheck[];
  edits: Edit[];
}

export const turnedGreen = ({ before, after }: Check) => before !== undefined && !isGreen(before) && isGreen(after);

export async function studyWork(work: Work): Promise<Study> {
  const reader = (version: "before" | "after") => async (path: string) => {
    const file = work.files.find((changed) => changed.path === path);
    return file ? decode(file[version]) : ((await work.tree.read(path)) ?? "");
  };
  const checks = await Promise.all(
    work.checks.map(async (check): Promise<StudiedCheck> => {
      const before = await expandCommand(check.command, reader("before"));
      const after = await expandCommand(check.command, reader("after"));
      const reports = [check.before?.report, check.after.report];
      const lints = LINTER.test(before) || reports.some((report) => report?.diagnostics.some(({ isLint }) => isLint));
      // A linter's arguments may name the tests.
      const others = before
        .split(/[\n;&|]+/)
        .filter((part) => !LINTER.test(part) && !/^(?:\S+: )? *(?:npm|pnpm|yarn|make)\b/.test(part));
      const surelyTests =
        reports.some((report) => report?.runners.length) || others.some((part) => RUNS_TESTS.test(part));
      return { ...check, expanded: { before, after }, lints, tests: !lints || surelyTests, surelyTests };
    }),
  );
  const commands = checks.map(({ expanded }) => expanded.before).join("\n");
  return { ...work, checks, edits: await readEdits(work.files, commands, work.tree) };
}
