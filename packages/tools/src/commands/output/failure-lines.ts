// These only rank lines for a cut. Whether a run failed is told by its exit code and its test report.

/** What a monorepo tool puts before each line of a package's output. */
const PACKAGE = String.raw`(?:[\w@/.-]{1,80}[: ][\w:-]{1,40}: )?`;

const FAILURE_SHAPES = [
  /not ok\b(?!.{0,300}# (?:TODO|SKIP))/, // TAP
  /[✖✗✘×✕❌] /, // node:test, Vitest, Jest, AVA
  /● (?!Console)/, // Jest
  /\d{1,5}\) \S/, // Mocha, RSpec, Minitest, PHPUnit
  /(?:--- )?FAIL(?:ED|URE)?\b/, // Go, pytest, unittest, Jest, nextest, Ninja
  /\[?ERROR\b/, // pytest, unittest, Maven
  /_{2,100} \S.{0,300} _{2}/, // pytest
  /-{4} \S{1,300} stdout -{4}/, // Cargo
  /\[ {2}FAILED {2}\]/, // GoogleTest
  /Failed \S/, // .NET
  /\S.{0,300}?(?: FAILED\b| \.\.\. (?:FAIL|ERROR)\b|\*\*\*Failed)/, // Cargo, Gradle, pytest, unittest, CTest
  /(?:\S{1,300}(?::| -) )?(?:fatal )?error(?:\[\w+\]| [A-Z]+\d+)?: (?![|>'"])/, // compilers and type checkers
  /\d+:\d+ +error /, // ESLint
  /panic: |fatal error: /,
];
const PASS_SHAPES = [
  /ok\b|[✔✓√] |# Subtest: |=== (?:RUN|CONT|PAUSE) |(?:--- )?PASS\b/,
  /\S.{0,300}?(?: PASSED\b| \.\.\. ok$)/,
  /\S{1,300}: (?:warning|In function)\b/,
];

const startingLine = (shapes: RegExp[]) =>
  new RegExp(`^${PACKAGE}[ \\t]{0,40}(?:${shapes.map(({ source }) => source).join("|")})`);
const FAILURE = startingLine(FAILURE_SHAPES);
const PASS = startingLine(PASS_SHAPES);
const TOTAL = startingLine([
  /[ℹ#] (?:pass|fail) +\d/,
  /(?:=+ |Tests:? +)?\d+ (?:tests? )?(?:passing|failing|passed|failed)\b/,
  /test result: FAILED|\[ERROR\] Tests run/,
]);

/** Whether the line names a failed test or a compiler's error. A passing test may have any words in its name. */
const namesFailure = (line: string): boolean => FAILURE.test(line) && !/^\s*(?:ok\b|[✔✓√]|# Subtest: )/.test(line);

/** Whether the line is about something that did not fail, and so ends a failure's details. */
export const namesPass = (line: string): boolean => PASS.test(line);

/** An exception outside any test's report, as when a program crashes. */
const namesException = (line: string): boolean =>
  /^\s{0,40}(?:Traceback \(|Exception in |Caused by: |thread '|[\w.$]{0,200}(?:Error|Exception)(?: \[\w+\])?: )/.test(
    line,
  );

/** A stack frame of the runtime or of an installed package. */
export const isForeignFrame = (line: string): boolean =>
  /\(node:|at (?:async )?node:|(?:at|❯) .{0,300}node_modules\/|at (?:java\.base|org\.junit|\/rustc\/)|^\s+\d+: (?:core|std|__rust)/.test(
    line,
  );

/** A cheap test that every text with a failure's line passes. */
const MAY_NAME_FAILURE = /not ok|[✖✗✘×✕❌●]|\d\) |FAIL|Failed|ERROR|error|__ |---- |panic: /g;
const MAY_NAME_EXCEPTION = /Error|Exception|Traceback|Caused by|thread '/g;
const MAY_BE_TOTAL = /passing|failing|passed|failed|pass \d|fail \d|Tests run/g;
const MAX_LINE_CHARS = 400;

/** A line with its line end, or the start of a long one. */
export interface Line {
  start: number;
  text: string;
}

export const failureLines = (text: string): Iterable<Line> => linesWhere(text, MAY_NAME_FAILURE, namesFailure);

export const exceptionLines = (text: string): Iterable<Line> => linesWhere(text, MAY_NAME_EXCEPTION, namesException);

/** A runner's totals, which many print before the failures' details. */
export const totalLines = (text: string): Iterable<Line> => linesWhere(text, MAY_BE_TOTAL, (line) => TOTAL.test(line));

export function firstOf(lines: Iterable<Line>, count: number): Line[] {
  const first: Line[] = [];
  for (const line of lines) if (first.push(line) === count) break;
  return first;
}

export function linesBetween(text: string, from: number, to: number): Line[] {
  const lines: Line[] = [];
  for (let start = from; start < to; start = endOfLine(text, start)) lines.push(lineAt(text, start));
  return lines;
}

function* linesWhere(text: string, quickTest: RegExp, matches: (line: string) => boolean): Generator<Line> {
  const search = new RegExp(quickTest);
  while (search.test(text)) {
    const line = lineAt(text, text.lastIndexOf("\n", search.lastIndex - 1) + 1);
    if (matches(line.text)) yield line;
    search.lastIndex = endOfLine(text, search.lastIndex - 1);
  }
}

const endOfLine = (text: string, at: number): number => text.indexOf("\n", at) + 1 || text.length;

const lineAt = (text: string, start: number): Line => ({
  start,
  text: text.slice(start, Math.min(endOfLine(text, start), start + MAX_LINE_CHARS)),
});
