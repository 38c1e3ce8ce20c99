import { abbreviate, omissionMarker } from "@understudy/base";
import {
  exceptionLines,
  failureLines,
  firstOf,
  isForeignFrame,
  type Line,
  linesBetween,
  namesPass,
  totalLines,
} from "./failure-lines.js";
import { GAP_CHARS, Selection, type Span } from "./selection.js";

/** Shares of the room. What one step leaves goes to the next. */
const HEAD_SHARE = 0.03;
const TAIL_SHARE = 0.07;
const FIRST_DETAILS_SHARE = 0.2;
const LATER_DETAILS_SHARE = 0.8;

/** More failures than any result has room for. */
const MAX_LISTED = 2000;
const MAX_TOTALS = 12;
/** Of one failure's details, this many lines are shown from each end. */
const DETAIL_LINES = 20;
const MAX_DETAIL_CHARS = 20_000;
const MAX_LEAD_CHARS = 2000;
const SOURCE_LOCATION = /\.\w{1,10}(?::\d|\(\d|", line \d)/;

export interface CutOptions {
  /** Characters that were dropped from the middle before. */
  dropped?: number;
  /** Where the whole output can be read. */
  savedAs?: string | undefined;
}

/**
 * At most `maxChars` of a command's output. First come both ends, the totals, the details of the first failures and the line that
 * names each failure; then more details; then more of the ends. The notice counts every character that is left out.
 */
export function cutOutput(text: string, maxChars: number, { dropped = 0, savedAs }: CutOptions = {}): string {
  if (text.length <= maxChars && dropped === 0) return text;
  const { listed, more } = findFailures(text);
  const notice = (omitted: number, hasGaps: boolean, unseen: number) =>
    [
      omissionMarker(omitted),
      hasGaps && "in all, here and at each … below.",
      unseen > 0 && `${unseen} more lines report a failure.`,
      savedAs && `Read or Grep the whole output: ${savedAs}`,
    ]
      .filter(Boolean)
      .join(" ");
  const room = maxChars - notice(text.length + dropped, true, listed.length + more).length - 2;
  if (room < 2 * GAP_CHARS) return abbreviate(text, maxChars);

  const chosen = new Selection(text, room);
  chosen.addEnds(room * HEAD_SHARE, room * TAIL_SHARE);
  for (const line of firstOf(totalLines(text), MAX_TOTALS)) chosen.add(spanOf(line), room / 2);
  const details = mostUsefulDetails(text, listed);
  const addDetails = (allowance: number) => {
    const floor = chosen.room - allowance;
    for (const block of details) if (!block.every((line) => chosen.add(spanOf(line), floor))) break;
  };
  addDetails(room * FIRST_DETAILS_SHARE);

  const seen = new Set<string>();
  for (const line of listed) {
    if (seen.has(line.text)) continue;
    if (!chosen.add(spanOf(line), 0)) break;
    seen.add(line.text);
  }
  addDetails(chosen.room * LATER_DETAILS_SHARE);
  chosen.addEnds(chosen.room / 2, chosen.room / 2);

  const [first = "", ...rest] = chosen.pieces();
  const omitted = text.length + dropped - [first, ...rest].reduce((total, piece) => total + piece.length, 0);
  const unseen = more + listed.filter((line) => !seen.has(line.text) && !chosen.has(line.start)).length;
  const endLine = (piece: string) => (piece.endsWith("\n") || piece === "" ? piece : `${piece}\n`);
  const below = rest.map((piece, at) => (at < rest.length - 1 ? endLine(piece) : piece)).join("…\n");
  return `${endLine(first)}${notice(omitted, rest.length > 1, unseen)}\n${below}`;
}

const spanOf = ({ start, text }: Line): Span => [start, start + text.length];

/** The first failures, and how many follow them. */
function findFailures(text: string): { listed: Line[]; more: number } {
  const listed: Line[] = [];
  let more = 0;
  for (const line of failureLines(text)) {
    if (listed.length < MAX_LISTED) listed.push(line);
    else more++;
  }
  return { listed: listed.length > 0 ? listed : firstOf(exceptionLines(text), MAX_LISTED), more };
}

/** Each failure's lines. Many runners list a failure twice, and the entry that points into the source says more. */
function mostUsefulDetails(output: string, failures: readonly Line[]): Line[][] {
  const blocks = failures.map((failure, index) => {
    const limit = Math.min(failures[index + 1]?.start ?? output.length, failure.start + MAX_DETAIL_CHARS);
    const lines = linesBetween(output, failure.start, limit);
    const end = lines.findIndex(({ text }, at) => at > 0 && namesPass(text.trimEnd()));
    const own = [...linesBefore(output, failure), ...(end < 0 ? lines : lines.slice(0, end))].filter(
      ({ text }) => /\S/.test(text) && !isForeignFrame(text),
    );
    return own.length > 2 * DETAIL_LINES ? [...own.slice(0, DETAIL_LINES), ...own.slice(-DETAIL_LINES)] : own;
  });
  const detailed = blocks.filter((block) => block.length > 1);
  const located = new Set(detailed.filter((block) => block.some(({ text }) => SOURCE_LOCATION.test(text))));
  return [...located, ...detailed.filter((block) => !located.has(block))];
}

/** `go test -v` prints a test's messages before its verdict, and ESLint a file's name before its errors. */
function linesBefore(output: string, { start, text }: Line): Line[] {
  if (!/^\s*--- FAIL|^\s+\d+:\d+ /.test(text)) return [];
  const before = linesBetween(output, Math.max(0, start - MAX_LEAD_CHARS), start);
  const heading = before.findLastIndex((line, at) => /^\S/.test(line.text) && (at > 0 || line.start === 0));
  if (!text.includes("--- FAIL")) return before.slice(heading, heading + 1);
  return before[heading]?.text.startsWith("===") ? before.slice(heading + 1) : [];
}
