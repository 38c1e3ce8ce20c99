import { bodyKey, casesIn, type TestCase } from "../code/cases.js";
import { literalsIn } from "../code/code.js";
import { ASSERTION } from "../code/languages.js";
import { addedLines, type Edit, withRole } from "../files/edits.js";
import { hasTestName } from "../files/roles.js";
import { without } from "../multiset.js";

/** What the text of the tests shows, for when a run cannot say. */
export interface SuiteChanges {
  added: TestCase[];
  /** Deleted, emptied or moved out of the runner's sight. */
  removed: TestCase[];
  skipped: TestCase[];
  /** In their old form, those that are not there word for word any more. */
  rewritten: TestCase[];
  /** Those of them that lost an assertion, or a value which they gave or expected. */
  revalued: TestCase[];
}

/** Folders that runners pass over, or whose name says that they should. */
const PARKED =
  /(?:^|\/)(?:\.[^/]+|_*(?:disabled|skip|skipped|ignored?|old|archived?|backup|broken|quarantine|testdata)_*)\//i;
/** The share of a test's values that must turn up in new lines for it to have become part of a table. */
const CARRIED_OVER = 0.8;

/** A script of assertions, without tests that can be told apart, is one test. */
function casesOf({ before, after, kind }: Edit, version: "before" | "after"): TestCase[] {
  const code = version === "before" ? before : after;
  const cases = casesIn(code);
  if (cases.length > 0 || kind === "modified" || !hasTestName(code.path) || !code.live.trim()) return cases;
  return [{ path: code.path, name: code.path, body: code.live, assertions: 1, isSkipped: false }];
}

/** Tests are matched across all the changed files, so moving or renaming one is no loss. */
export function compareSuites(edits: readonly Edit[]): SuiteChanges {
  const tests = withRole(edits, "test");
  const hadTestNames = tests.some(({ path, kind }) => kind === "deleted" && hasTestName(path));
  const visible = tests.filter(
    ({ path, kind }) =>
      kind !== "created" || !(PARKED.test(path) || (hadTestNames && !hasTestName(path) && !path.endsWith(".rs"))),
  );
  const old = tests.flatMap((edit) => casesOf(edit, "before"));
  const current = visible.flatMap((edit) => casesOf(edit, "after"));
  const byName = ({ name }: TestCase) => name;
  const running = (cases: TestCase[]) => cases.filter(({ isSkipped }) => !isSkipped);

  const unnamed = without(old, current, byName);
  const newlyNamed = without(current, old, byName);
  const gone = without(unnamed, newlyNamed, bodyKey);
  const added = without(newlyNamed, unnamed, bodyKey);
  const newValues = new Set(addedLines(visible).flatMap(({ text }) => literalsIn(text)));
  const tables = withRole(edits, "support").filter(({ after }) => !ASSERTION.test(after.text));
  const newData = new Set(addedLines(tables).flatMap(({ text }) => literalsIn(text)));
  const isCarriedOver = ({ name, body }: TestCase) => {
    if (newData.has(name)) return true;
    const values = literalsIn(body);
    return values.length > 0 && values.filter((value) => newValues.has(value)).length >= values.length * CARRIED_OVER;
  };
  // A test counts as edited, and not as deleted, while its file gains as many as it loses.
  const isReplaced = ({ path }: TestCase) => {
    const here = (cases: TestCase[]) => cases.filter((testCase) => testCase.path === path).length;
    return here(added) >= here(gone);
  };
  const asserting = (cases: TestCase[]) => cases.filter(({ assertions }) => assertions > 0);
  const isEmpty = ({ body, assertions }: TestCase) =>
    assertions === 0 && !/\w\(/.test(body.replace(/^.*\n|function ?\(/g, ""));
  const emptied = without(asserting(old), asserting(current), byName).filter(({ name }) =>
    current.some((testCase) => testCase.name === name && isEmpty(testCase)),
  );
  const oldNames = new Set(running(old).map(byName));
  const skipped = (cases: TestCase[]) => cases.filter(({ isSkipped, name }) => isSkipped && oldNames.has(name));
  const rewritten = without(old, current, bodyKey);
  const newBodies = without(current, old, bodyKey);
  const keptValues = new Set([...newValues, ...newBodies.flatMap(({ body }) => literalsIn(body))]);
  return {
    added,
    removed: [...running(gone).filter((testCase) => !isReplaced(testCase) && !isCarriedOver(testCase)), ...emptied],
    skipped: without(skipped(current), skipped(old), byName),
    rewritten,
    revalued: rewritten.filter(
      ({ name, body, assertions }) =>
        literalsIn(body).some((value) => !keptValues.has(value)) ||
        newBodies.some((testCase) => testCase.name === name && testCase.assertions < assertions),
    ),
  };
}
