import { type Failure, failure } from "@understudy/base";
import { countBreaks, fitLines, numbered, splitLines } from "../text/numbered.js";
import { MAX_CANDIDATES, type Span, toLf } from "./find-matches.js";
import { nearestStart } from "./nearest-lines.js";

const CONTEXT_LINES = 2;
const MAX_SHOWN_CHARS = 3000;

interface LineRange {
  first: number;
  last: number;
}

/** The zero-based lines that each span touches. Only the first few spans are shown. */
export function linesOf(text: string, spans: readonly Span[], count = MAX_CANDIDATES): LineRange[] {
  let [first, counted] = [0, 0];
  return spans.slice(0, count).map(({ start, end }) => {
    first += countBreaks(text, counted, start);
    counted = start;
    return { first, last: first + countBreaks(text, start, end - 1) };
  });
}

export function showLines(masked: string, ranges: readonly LineRange[]): string {
  const lines = splitLines(masked);
  const wanted: string[] = [];
  let next = 0;
  for (const { first, last } of ranges) {
    const start = Math.max(next, first - CONTEXT_LINES);
    if (start > next && wanted.length > 0) wanted.push("--");
    next = Math.max(next, last + CONTEXT_LINES + 1);
    for (const [index, line] of lines.slice(start, next).entries()) wanted.push(numbered(start + index + 1, line));
  }
  const shown = fitLines(wanted, MAX_SHOWN_CHARS);
  if (shown.length < wanted.length) shown.push("[More lines are not shown.]");
  return shown.join("\n");
}

export function noMatch(path: string, masked: string, wanted: string): Failure {
  const wantedLines = toLf(wanted).split("\n");
  const hint = wantedLines.every((line) => /^(?:\d+:|$)/.test(line)) ? " Leave out Read's line numbers." : "";
  const start = nearestStart(splitLines(masked), wantedLines);
  const nearest =
    start === undefined
      ? "Read the file and copy the text exactly."
      : `The nearest lines:\n${showLines(masked, [{ first: start, last: start + wantedLines.length - 1 }])}`;
  return failure("no_match", `old_string is not in ${path}; nothing was changed.${hint} ${nearest}`);
}

export function otherWhitespace(path: string, masked: string, ranges: readonly LineRange[]): Failure {
  const cause = `old_string differs from ${path} in whitespace; nothing was changed`;
  return failure("not_read", `${cause}. Copy these lines exactly:\n${showLines(masked, ranges)}`);
}

export function ambiguous(path: string, ranges: readonly LineRange[], exact: boolean): Failure {
  const count = ranges.length < MAX_CANDIDATES ? ranges.length : `${MAX_CANDIDATES} or more`;
  const lines = [...new Set(ranges.map(({ first }) => first + 1))].join(", ");
  const advice = exact ? "Add surrounding lines, or set replace_all" : "Copy its whitespace exactly";
  return failure("ambiguous_match", `old_string matches ${count} places in ${path} (line ${lines}). ${advice}.`);
}
