import { stripVTControlCharacters } from "node:util";
import { abbreviate } from "@understudy/base";

/** Patterns match single lines, trimmed. */
interface Runner {
  /** Lines that hold the counts, in their first group. */
  counts: RegExp;
  /** A line that names a failure, in its first group. */
  failure: RegExp;
  /** The line, soon after it, that says what went wrong. */
  detail?: RegExp;
  /** A detail that shows the failure to be only the parent of others. */
  parent?: RegExp;
}

const JS_ERROR = /^(\w*(?:Error|Exception)\b.*|expect\(.*|thrown: .*)/;

const RUNNERS: Runner[] = [
  // node:test, as TAP and as spec
  {
    counts: /^# ((?:pass|fail) +\d+|(?:skipped|cancelled|todo) [1-9]\d*)$/,
    failure: /^not ok \d+ (?:- )?(?!.*# TODO)(.*)/,
    detail: /^error: (?:\|-$|(.*))/,
    parent: /^'\d+ subtests? failed/,
  },
  {
    counts: /^ℹ ((?:pass|fail) \d+|(?:skipped|cancelled|todo) [1-9]\d*)$/,
    failure: /^✖ (?!failing tests:)(.*?)(?: \([\d.]+ms\))?$/,
    detail: /^(\w*(?:Error|Exception)\b.*|'.*')/,
    parent: /^$/,
  },
  // vitest, jest, mocha
  { counts: /^Tests {2,}(\d.*|no tests)/, failure: /^FAIL +(.*)/, detail: JS_ERROR },
  { counts: /^Tests: +(\d.*)/, failure: /^● (?!Console)(.*)/, detail: /^(.+)/ },
  { counts: /^(\d+ (?:passing|failing|pending))\b/, failure: /^\d+\) (.*)/, detail: JS_ERROR },
  // pytest, unittest
  {
    counts:
      /^(?:=+ )?((?:\d+ (?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?)|no tests ran).*?) in [\d.]+s/,
    failure: /^(?:FAILED|ERROR) (.*)/,
  },
  { counts: /^(Ran \d+ tests?|OK(?: \(.*\))?$|FAILED \(.*\))/, failure: /^(?:FAIL|ERROR): (\S+)/, detail: JS_ERROR },
  // cargo, go
  {
    counts: /^test result: \w+\. (\d+ passed; \d+ failed; \d+ ignored)/,
    failure: /^---- (.*) stdout ----$/,
    detail: /panicked at (.*)|^(Error: .*)/,
  },
  {
    counts: /^((?:ok {2}|FAIL)\t\S+)/,
    failure: /^--- FAIL: (\S+)|^(\S+\.go:\d+:\d+: .*)/,
    detail: /^(\S+\.go:\d+: .*|panic: .*)/,
  },
  // Maven, Gradle
  {
    counts: /^(?:\[\w+\] )?(Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$|BUILD (?:SUCCESS|FAILURE)$)/,
    failure:
      /^\[ERROR\] (?: {2}(\S.*)|(\S+\.\w+:\[\d+.*)|Failed to execute goal \S+ .*? on project [^:]+: (?!There are test failures|Compilation failure)(.*))/,
  },
  {
    counts: /^(\d+ tests? completed.*|BUILD (?:SUCCESSFUL|FAILED))/,
    failure: /^(.* > .*) FAILED$|^(\S+:\d+: error: .*)/,
    detail: /^(\S+(?:Error|Exception)\b.*)/,
  },
  // Compilers: tsc, rustc, C
  {
    counts: /^(Found \d+ errors?)/,
    failure:
      /^(.*\berror TS\d+: .*|error(?:\[E\d+\])?: (?!could not compile|test failed|aborting).*|\S+:\d+:\d+: (?:fatal )?error: .*)/,
    detail: /^--> (.*)/,
  },
];

const MAX_FAILURES = 3;
const MAX_COUNTS = 6;
const MAX_LINE_CHARS = 180;
const DETAIL_LINES = 25;
const TAIL_LINES = 5;
const NOISE = /^(?:at |npm (?:error|ERR!|notice)|ELIFECYCLE|Node\.js v|> |[-=_^~⎯{}\s]*$)/;

/** The runner's counts and first failures, or else the end of the output. */
export function summarizeCheck(check: { output: string; exitCode: number | null; timedOut: boolean }): string {
  const lines = stripVTControlCharacters(check.output)
    .split(/\r\n|[\r\n]/)
    .map((line) => line.slice(0, 1000).trim());
  const passed = check.exitCode === 0 && !check.timedOut;
  const counted = RUNNERS.filter((runner) => lines.some((line) => runner.counts.test(line)));
  const counts = counted.flatMap((runner) => lines.flatMap((line) => captured(runner.counts, line) ?? []));
  const candidates = passed ? [] : [...counted, ...RUNNERS.slice(-1), ...(check.timedOut ? RUNNERS : [])];
  const failures = candidates.map((runner) => failuresOf(runner, lines)).find((found) => found.length > 0) ?? [];

  const parts = check.timedOut ? ["Timed out"] : [];
  if (counts.length > 0) parts.push(addUp(counts));
  parts.push(...failures.slice(0, MAX_FAILURES));
  if (failures.length > MAX_FAILURES) parts.push(`and ${failures.length - MAX_FAILURES} more`);
  if (passed ? counts.length === 0 : failures.length === 0) parts.push(...tail(lines, passed));
  return parts.map((part) => abbreviate(part, MAX_LINE_CHARS)).join("\n") || "No output";
}

const TESTS_RUN = /(?<=^|[,;|] )(?:(?:pass|fail|Ran) (\d+)|(\d+) (?:passed|failed|passing|failing))\b/g;

/** How many tests passed or failed by a summary's counts, for runners that give them either way. */
export function countTests(summary: string): number | undefined {
  const counts = [...(summary.split("\n", 1)[0] ?? "").matchAll(TESTS_RUN)];
  return counts[0]?.index === 0 ? counts.reduce((sum, match) => sum + Number(match[1] ?? match[2]), 0) : undefined;
}

function captured(pattern: RegExp | undefined, line: string): string | undefined {
  const match = pattern?.exec(line);
  return match ? (match.slice(1).find(Boolean) ?? "").replace(/\s+/g, " ") : undefined;
}

/** Runs that print their counts once for each package or binary are summed. */
function addUp(counts: readonly string[]): string {
  const totals = new Map<string, number[]>();
  for (const count of counts) {
    const shape = count.replace(NUMBER, "\0");
    const sums = totals.get(shape) ?? [];
    totals.set(
      shape,
      (count.match(NUMBER) ?? []).map((number, at) => Number(number) + (sums[at] ?? 0)),
    );
  }
  const summed = [...totals].map(([shape, sums]) => shape.replaceAll("\0", () => String(sums.shift())));
  const failingFirst = summed.toSorted((a, b) => Number(b.startsWith("FAIL ")) - Number(a.startsWith("FAIL ")));
  return failingFirst.slice(0, MAX_COUNTS).join(", ") + (summed.length > MAX_COUNTS ? ", …" : "");
}

const NUMBER = /(?<=^|[ (=])\d+(?=$|[ ,;)])/g;

function failuresOf(runner: Runner, lines: readonly string[]): string[] {
  const found = new Map<string, string>();
  for (const [at, line] of lines.entries()) {
    const name = captured(runner.failure, line);
    if (!name) continue;
    const following = lines.slice(at + 1, at + 1 + DETAIL_LINES);
    const next = following.findIndex((other) => runner.failure.test(other));
    const own = next < 0 ? following : following.slice(0, next);
    // Mocha puts the rest of a nested title on the next line.
    const title = /^\d+\) /.test(line) && own[0]?.endsWith(":") ? own[0].slice(0, -1) : name;
    const detail = detailOf(runner, own);
    if (!runner.parent?.test(detail) && !found.get(title)) found.set(title, detail);
  }
  return [...found].map(([name, detail]) => (detail ? `${name}: ${detail}` : name));
}

/** A line that ends in a colon, or holds nothing yet, goes on in the next ones. */
function detailOf(runner: Runner, lines: readonly string[]): string {
  const filled = lines.filter(Boolean);
  const at = filled.findIndex((line) => runner.detail?.test(line));
  let detail = captured(runner.detail, filled[at] ?? "");
  if (at < 0 || detail === undefined) return "";
  for (const line of filled.slice(at + 1, at + 5)) {
    if (!/(?:^|:)$/.test(detail) && !/^(?:Expected|Received|left|right):|^[-+] /.test(line)) break;
    if (!/^[-+] (?:expected|actual|Expected|Received)/.test(line)) detail = `${detail} ${line}`.trim();
  }
  return detail;
}

function tail(lines: readonly string[], passed: boolean): string[] {
  const telling = lines.filter((line) => !NOISE.test(line));
  const last = (telling.length > 0 ? telling : lines.filter(Boolean)).slice(passed ? -1 : -TAIL_LINES);
  const error = passed ? undefined : telling.find((line) => JS_ERROR.test(line));
  return error && !last.includes(error) ? [error, ...last.slice(-2)] : last;
}
