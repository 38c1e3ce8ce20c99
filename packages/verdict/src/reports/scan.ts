import { addCounts, type Counts, type FailedTest } from "./report.js";

const MAX_DETAIL_CHARS = 6000;

export interface Section {
  head: RegExpExecArray;
  body: string;
}

/** Each match of the global pattern `head`, with the text up to the next one or to `end`. */
export function sections(text: string, head: RegExp, end?: RegExp): Section[] {
  const heads = [...text.matchAll(head)];
  return heads.map((match, at) => {
    const body = text.slice(match.index + match[0].length, heads[at + 1]?.index);
    const stop = end ? body.search(end) : -1;
    return { head: match, body: stop < 0 ? body : body.slice(0, stop) };
  });
}

export function failedTest(name: string | undefined, detail = "", unloaded = false): FailedTest {
  return { name: (name ?? "").trim(), detail: detail.slice(0, MAX_DETAIL_CHARS), ...(unloaded && { unloaded }) };
}

/** Runners list a failure again in their closing summary. */
export const onceEach = (failures: readonly FailedTest[]): FailedTest[] => [
  ...new Map(failures.map((failure) => [failure.name, failure])).values(),
];

/** Adds up the numbers that `pattern`, which is global, captures. */
export function total(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].reduce((sum, match) => sum + Number(match.slice(1).find(Boolean)), 0);
}

/** Adds up every line that `summary` finds, of the usual form "2 failed, 3 passed, 1 skipped". */
export function wordCounts(text: string, summary: RegExp): Counts | undefined {
  const lines = text.match(summary);
  if (!lines) return undefined;
  return addCounts(
    lines.map((line) => ({
      passed: total(line, /(\d+) (?:tests? )?(?:passed|passing|xpassed)/g),
      failed: total(line, /(\d+) (?:tests? )?(?:failed|failing|errors?|timed out)/g),
      skipped: total(line, /(\d+) (?:tests? )?(?:skipped|pending|ignored|todo|xfailed|expected fail|known fail)/g),
    })),
  );
}

/** For runners that give a total instead of the number that passed. */
export function totalCounts(text: string, summary: RegExp, patterns: Record<"all" | "failed" | "skipped", RegExp>) {
  const lines = text.match(summary)?.join("\n");
  if (lines === undefined) return undefined;
  const [failed, skipped] = [total(lines, patterns.failed), total(lines, patterns.skipped)];
  return { passed: Math.max(0, total(lines, patterns.all) - failed - skipped), failed, skipped };
}
