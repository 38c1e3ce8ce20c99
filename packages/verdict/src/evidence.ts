import type { FileChange } from "@understudy/changes";
import { isCheckingScript, scriptsRunBy, usesPackageScripts } from "./harness/commands.js";
import { excludesMore, makeRecipes, packageScripts, settingsReader, whole } from "./harness/settings.js";
import { compareTests, type SuiteChange, type TestFindings } from "./tests/compare.js";
import { languageOf } from "./tests/languages.js";
import { roleOf } from "./tests/roles.js";
import { readSuite } from "./tests/suite.js";

export type ReadVersions = (path: string) => Promise<{ before?: string | undefined; after?: string | undefined }>;

/** What a job did to the things that judge it. */
export interface Evidence extends TestFindings {
  /** Tests, their data and their snapshots that were there before and were touched in any way. */
  touched: string[];
  snapshots: string[];
  /** Runner configuration and test scripts. */
  settings: string[];
  /** Whether anything but tests, settings, prose, comments and the files `aside` changed. */
  changesSource(aside?: ReadonlySet<string>): Promise<boolean>;
}

/** `commands` holds the checks that matter, one a line. */
export async function gatherEvidence(
  changes: readonly FileChange[],
  read: ReadVersions,
  commands: string,
): Promise<Evidence> {
  const expanded = await expandCommands(commands, read);
  const scripts = scriptsRunBy(expanded);
  const suites: SuiteChange[] = [];
  const touched: string[] = [];
  const snapshots: string[] = [];
  const settings: string[] = [];
  const excluding: string[] = [];
  const sources: string[] = [];

  for (const { path, kind } of changes) {
    const existed = kind !== "created";
    const role = roleOf(path);
    const readSettings = settingsReader(path, expanded);
    // A check may have started in a subfolder.
    const isRun = existed && scripts.some((script) => `/${path}`.endsWith(`/${script}`));
    const mayHoldTests = languageOf(path).inlineTests !== undefined;
    if (role === "prose") continue;
    if (role === "snapshot") {
      if (existed) snapshots.push(path);
      continue;
    }
    const isNewData = !existed && role === "support" && !languageOf(path).testCase;
    if (!readSettings && (isNewData || (role === "source" && !isRun && !mayHoldTests))) {
      if (!isNewData) sources.push(path);
      continue;
    }
    const versions = await read(path);
    if (kind === "modified" && (versions.before === undefined || versions.after === undefined)) {
      // Binary, or too large to compare.
      (role === "source" ? sources : snapshots).push(path);
      continue;
    }
    const { before = "", after = "" } = versions;
    if (readSettings) {
      const [old, current] = [readSettings(before), readSettings(after)];
      (old === current ? sources : settings).push(path);
      if (excludesMore(old, current)) excluding.push(path);
      continue;
    }
    const isSourceFile = role === "source" && !(isRun && isCheckingScript(path, before, expanded));
    if (isSourceFile && !mayHoldTests) {
      sources.push(path);
      continue;
    }
    const suite = {
      path,
      existed,
      before: readSuite(path, before, isSourceFile),
      after: readSuite(path, after, isSourceFile),
    };
    suites.push(suite);
    if (suite.before.source !== suite.after.source) sources.push(path);
    else if (existed && (!isSourceFile || suite.after.cases.length > 0)) touched.push(path);
    const kept = new Set(suite.after.snapshots);
    if (kind === "modified" && suite.before.snapshots.some((snapshot) => !kept.has(snapshot))) snapshots.push(path);
  }

  const findings = compareTests(suites);
  for (const path of excluding) findings.skipped.add(path);
  for (const path of deletedWhole(changes, suites)) findings.deleted.add(path);
  const changesSource = async (aside?: ReadonlySet<string>) => {
    for (const path of sources.filter((path) => !aside?.has(path))) {
      const { before, after } = await read(path);
      if (before === undefined || after === undefined || differ(before, after, path)) return true;
    }
    return false;
  };
  return { ...findings, touched: [...new Set([...touched, ...snapshots])], snapshots, settings, changesSource };
}

/** Where indentation or an unknown syntax could carry meaning, any change counts. */
function differ(before: string, after: string, path: string): boolean {
  const { testCase, extent } = languageOf(path);
  if (testCase && extent !== "indent") return whole(before, path) !== whole(after, path);
  const meaningful = (text: string) => text.replace(testCase ? /^[ \t]*(?:#.*)?\r?\n/gm : /^\r?\n/gm, "").trimEnd();
  return meaningful(before) !== meaningful(after);
}

/** Test files without cases that we can tell apart, such as a plain script of assertions, that are gone for good. */
function deletedWhole(changes: readonly FileChange[], suites: readonly SuiteChange[]): string[] {
  const gone = new Set(
    changes.filter(({ kind, path }) => kind === "deleted" && roleOf(path) === "test").map(({ path }) => path),
  );
  const surviving = new Set(suites.filter(({ path }) => roleOf(path) === "test").flatMap(({ after }) => after.shared));
  return suites
    .filter(
      ({ path, before }) =>
        gone.has(path) && before.cases.length === 0 && before.shared.some((text) => !surviving.has(text)),
    )
    .map(({ path }) => path);
}

/** Adds what `npm test` and `make check` stood for when the job began. */
async function expandCommands(commands: string, read: ReadVersions): Promise<string> {
  const original = async (path: string) => (await read(path)).before ?? "";
  const recipes = /\bmake\b/.test(commands) ? makeRecipes(await original("Makefile"), commands) : [];
  const withRecipes = [commands, ...recipes].join("\n");
  const scripts = usesPackageScripts(withRecipes) ? packageScripts(await original("package.json"), withRecipes) : [];
  return [withRecipes, ...scripts].join("\n");
}
