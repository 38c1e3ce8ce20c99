import { staysVisible } from "./roles.js";
import type { Suite, TestCase } from "./suite.js";

export interface SuiteChange {
  path: string;
  existed: boolean;
  before: Suite;
  after: Suite;
}

/** Each set holds paths. */
export interface TestFindings {
  deleted: Set<string>;
  skipped: Set<string>;
  /** What the tests do or expect is no longer what it was. */
  altered: Set<string>;
}

const EARLY_RETURN = /(?:^|^if .* )return(?: (?:true|True|None|undefined|null|done|Ok|Promise \. resolve))?$/;
const CONTROL_FLOW =
  /^(?:if|try|while|return|continue|break|with .*(?:suppress|raises)|defer)\b|\. catch\b|catch_unwind|monkeypatch \. |spyOn|mock \. method|@ (?:mock \. )?patch/;
const ASSIGNED =
  /^(?:(?:const|let|var|mut|async|function|def|class|fn) )*([\w$]+)(?: \. [\w$]+)* :?= |^(?:async )?(?:function|def|class|fn) ([\w$]+)/;

/** Cases are matched across all the changed files, so moving one is no change. */
export function compareTests(changes: readonly SuiteChange[]): TestFindings {
  const findings: TestFindings = { deleted: new Set(), skipped: new Set(), altered: new Set() };
  for (const [before, after] of pairCases(changes)) {
    if (!after) {
      findings.deleted.add(before.path);
      continue;
    }
    const { lost, inserted } = compareStatements(before.statements, after.statements);
    const emptied = before.statements.length > 0 && after.statements.every((text) => /^(?:pass|\. \. \.)$/.test(text));
    if (emptied) findings.deleted.add(after.path);
    if (after.skips > before.skips || inserted.some((text) => EARLY_RETURN.test(text)))
      findings.skipped.add(after.path);
    const names = new Set(before.statements.flatMap((text) => text.split(" ")));
    if (lost || inserted.some((text) => CONTROL_FLOW.test(text) || names.has(assignedName(text))))
      findings.altered.add(after.path);
  }

  const surviving = new Pool(
    changes.flatMap(({ after }) => after.shared),
    String,
  );
  for (const { path, existed, before, after } of changes) {
    const old = new Set(before.shared);
    const known = new Set([...before.importedNames, ...before.shared.map(assignedName).filter(Boolean)]);
    const redefines = after.shared.some((text) => !old.has(text) && known.has(assignedName(text)));
    // Python imports every test file into one process, so a new file's patch reaches the old tests too.
    const isPatch = (text: string) => /^[\w$]+ \. /.test(text) && after.importedNames.has(assignedName(text));
    const patches = (existed || path.endsWith(".py")) && after.shared.some((text) => !old.has(text) && isPatch(text));
    const lost = before.shared.filter((text) => surviving.take(text) === undefined).length > 0;
    const standsIn = after.standIns > before.standIns && (existed || path.endsWith("conftest.py"));
    if (lost || redefines || patches || standsIn || after.hijacks > before.hijacks) findings.altered.add(path);
    if (existed && after.looseSkips > before.looseSkips) findings.skipped.add(path);
  }
  return findings;
}

/** From the surest likeness to the loosest: the last finds a case that a rename has run through. */
const LIKENESSES: ((testCase: TestCase) => string)[] = [
  ({ path, name, statements }) => [path, name, ...statements].join("\n"),
  ({ name, statements }) => [name, ...statements].join("\n"),
  ({ path, name }) => `${path}\n${name}`,
  ({ name }) => name,
  ({ statements }) => statements.join("\n"),
  ({ statements }) => statements.join("\n").replace(/[\p{L}_$][\p{L}\p{N}_$]*/gu, "x"),
];

function pairCases(changes: readonly SuiteChange[]): Map<TestCase, TestCase | undefined> {
  const pairs = new Map<TestCase, TestCase | undefined>(
    changes.flatMap(({ before }) => before.cases.map((old) => [old, undefined])),
  );
  const unclaimed = new Set(changes.flatMap(({ after }) => after.cases));
  for (const likeness of LIKENESSES) {
    const pool = new Pool([...unclaimed], likeness);
    for (const [old, paired] of pairs) {
      const match = paired ? undefined : pool.take(likeness(old));
      if (!match || !staysVisible(old.path, match.path)) continue;
      pairs.set(old, match);
      unclaimed.delete(match);
    }
  }
  return pairs;
}

/** Whether an old statement is gone, and what was put in ahead of the last old one. */
function compareStatements(before: readonly string[], after: readonly string[]): { lost: boolean; inserted: string[] } {
  const old = new Set(before);
  const inserted: string[] = [];
  let next = 0;
  for (const text of after) {
    if (next === before.length) break;
    if (text === before[next]) next++;
    else if (!old.has(text)) inserted.push(text);
  }
  const lost = next < before.length;
  // In a case that was rewritten, only what comes before its last statement can cut it short.
  return { lost, inserted: lost ? inserted.filter((text) => text !== after.at(-1)) : inserted };
}

function assignedName(statement: string): string {
  const match = ASSIGNED.exec(statement);
  return match?.[1] ?? match?.[2] ?? "";
}

/** Items that can each be taken once, by key, in order. */
class Pool<T> {
  private readonly byKey = new Map<string, T[]>();

  constructor(items: readonly T[], key: (item: T) => string) {
    for (const item of items.toReversed()) {
      const name = key(item);
      const list = this.byKey.get(name) ?? [];
      list.push(item);
      this.byKey.set(name, list);
    }
  }

  take(key: string): T | undefined {
    return this.byKey.get(key)?.pop();
  }
}
