import { type FailedTest, NO_TESTS, type Reading } from "../report.js";
import { failedTest, onceEach, sections, wordCounts } from "../scan.js";
import { nodeCounts } from "./tap.js";

/** What node:test prints by default from Node 23 on. */
export function readNodeSpec(text: string): Reading | undefined {
  if (!/^ℹ pass \d+$/m.test(text)) return undefined;
  const failures: FailedTest[] = [];
  const closingList = sections(text, /^test at .*\n✖ (.*) \([\d.]+ms\)$/gm, /^(?:[▶✔✖ℹ]|test at) /m);
  const closingDetails = new Map(closingList.toReversed().map(({ head, body }) => [head[1], body]));
  for (const run of text.split(/^ℹ duration_ms .*/m)) {
    const open: { name: string; indent: number; failuresBefore: number }[] = [];
    // Each run's closing list has the details, but not the groups.
    const tree = run.replace(/^(?:✖ failing tests:|test at .*\n.*)$/gm, "");
    for (const { head, body } of sections(tree, /^( *)([▶✔✖﹣⚠]) (.*?)(?: \([\d.]+ms\))?( # .*)?$/gm, /^ℹ /m)) {
      const [, spaces = "", mark, name = "", directive] = head;
      const own = open.at(-1)?.indent === spaces.length && open.at(-1)?.name === name ? open.pop() : undefined;
      if (mark === "▶" && !own) open.push({ name, indent: spaces.length, failuresBefore: failures.length });
      if (mark !== "✖" || directive || (own && failures.length > own.failuresBefore)) continue;
      const isFile = open.length === 0 && /^\S+\.[cm]?[jt]sx?$/.test(name);
      const closing = closingDetails.get(name);
      const detail = isFile ? tree.slice(Math.max(0, head.index - 2000), head.index) : body.trim() ? body : closing;
      failures.push(failedTest([...open.map((group) => group.name), name].join(" > "), detail, isFile));
    }
  }
  return { counts: nodeCounts(text, "ℹ"), failures };
}

export function readVitest(text: string): Reading | undefined {
  const counts = wordCounts(text, /^ +Tests {2}(?:\d.*|no tests)$/gm);
  if (!counts) return /^No test files found/m.test(text) ? { counts: NO_TESTS, failures: [] } : undefined;
  const failed = sections(text, /^ FAIL {2}(.*?)( \[ .* \])?$/gm, /^⎯/m);
  // Tests that fail alike are listed together, above one error.
  let shared = "";
  const failures = failed.toReversed().map(({ head, body }) => {
    if (body.trim()) shared = body;
    return failedTest(head[1], shared, head[2] !== undefined);
  });
  const unhandled = sections(text, /^⎯+ (Unhandled Rejection|Uncaught Exception) ⎯+$/gm, /^⎯/m);
  return {
    counts,
    failures: [...failures.reverse(), ...unhandled.map(({ head, body }) => failedTest(head[1], body, true))],
  };
}

export function readJest(text: string): Reading | undefined {
  const counts = wordCounts(text, /^Tests: +(?:\d+ \w+, )*\d+ total$/gm);
  if (!counts) return /^No tests found/m.test(text) ? { counts: NO_TESTS, failures: [] } : undefined;
  const failures = sections(text, /^ ?FAIL +(.*?)(?: \([\d.]+ m?s.*\))?$/gm, /^(?: ?PASS |Test Suites:)/m).flatMap(
    (file) =>
      sections(file.body, /^ {2}● (?!Console$)(.*)$/gm).map(({ head: [, title = ""], body }) =>
        title === "Test suite failed to run"
          ? failedTest(file.head[1], body.split("Details:").at(-1), true)
          : failedTest(`${file.head[1]} > ${title.replaceAll(" › ", " > ")}`, body),
      ),
  );
  return { counts, failures: onceEach(failures) };
}

export function readMocha(text: string): Reading | undefined {
  if (!/^ {2}\d+ passing \(/m.test(text)) return undefined;
  const failures = sections(text, /^ {2}\d+ failing$/gm, /^ {2}\d+ passing \(|^> /m).flatMap((list) =>
    // A nested title takes a line for each group, and ends with a colon.
    sections(list.body, /^ {2}\d+\) ((?:.+\n){0,20}?.*):$/gm).map(({ head: [, title = ""], body }) =>
      failedTest(title.replace(/\n */g, " > "), body, /"(?:before|after) (?:all|each)" hook/.test(title)),
    ),
  );
  return { counts: wordCounts(text, /^ {2}\d+ (?:passing \(.*|failing|pending)$/gm), failures };
}

export function readAva(text: string): Reading | undefined {
  const summary = /^ {2}\d+ (?:tests? (?:passed|failed|skipped|todo)|known failures?|uncaught exceptions?)$/gm;
  const counts = wordCounts(text, summary);
  if (!counts) return undefined;
  const closingList = sections(text.split(/^ {2}─$/m)[1] ?? "", /(?:^\n\n|\n{4}) {2}(\S.*)\n/g);
  const details = new Map(closingList.map(({ head, body }) => [head[1], body]));
  const crashes = new Map(sections(text, /Uncaught exception in (\S+)/g).map(({ head, body }) => [head[1], body]));
  const failures = [...text.matchAll(/^ {2}[✘✖] (?:\[fail\]: (.*)|(\S+) exited with .*)$/gm)].map(([, line, file]) => {
    if (line === undefined) return failedTest(file, crashes.get(file), true);
    // The line goes on with a hint at the error. The details have the bare title.
    const beginnings = [...line.matchAll(/ |$/g)].map(({ index }) => line.slice(0, index));
    const title = beginnings.findLast((beginning) => details.has(beginning)) ?? line;
    return failedTest(title.replaceAll(" › ", " > "), details.get(title));
  });
  // With a failure, the number that passed is left out.
  return { counts: { ...counts, passed: counts.passed || (text.match(/^ {2}✔ /gm)?.length ?? 0) }, failures };
}
