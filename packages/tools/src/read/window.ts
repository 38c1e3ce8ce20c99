import { omissionMarker } from "@understudy/base";
import { type Redactor, replaceSpans, type Span } from "@understudy/policy";
import { isBinary } from "../text/decode.js";
import { countBreaks, MAX_LINE_CHARS } from "../text/numbered.js";

export interface WindowRequest {
  path: string;
  /** The first line is 1. */
  offset: number;
  /** Where the first line is entered; its first character is 1. With one, that line may fill the whole window. */
  column?: number | undefined;
  limit: number;
  maxChars: number;
  /** Whether to go on to the end, to count the lines. */
  count: boolean;
}

export interface WindowLine {
  /** Masked, and with a marker where it is cut. */
  text: string;
  /** The first column that is left out. */
  cutAt?: number;
}

export interface Window {
  lines: WindowLine[];
  /** Absent when the end was not reached. */
  total?: number;
}

/** A private key's first or last line, or a heading that gives a secret away, may lie this far outside the window. */
const MARGIN_LINES = 60;
/** Room for a secret that crosses an edge of the part of a long line that is shown. */
const MARGIN_CHARS = 6000;
/** Past the start of the window, an endless line is not followed further than this. */
const MAX_SCANNED_CHARS = 16_000_000;
/** Room for a line's number and the marker of its cut. */
const FRAME_CHARS = 90;

interface KeptLine {
  /** The line from its character `skipped` on, as far as it may be needed. */
  text: string;
  skipped: number;
  length: number;
}

/** Picks some lines out of a text that comes in chunks, in bounded memory. Undefined for a binary file. */
export async function readWindow(
  chunks: Iterable<string> | AsyncIterable<string>,
  request: WindowRequest,
  redactor: Redactor,
): Promise<Window | undefined> {
  const { offset, column = 1, limit, maxChars, count } = request;
  const first = Math.max(1, offset - MARGIN_LINES);
  // A table's first line names its columns, however far down the window lies.
  const isKept = (number: number) => number === 1 || number >= first;
  const skippedLines = Math.max(0, first - 2);
  let last = offset + limit - 1;
  const kept: KeptLine[] = [];
  let [number, shown, scanned] = [1, 0, 0];
  const newLine = (): KeptLine => ({
    text: "",
    skipped: number === offset ? Math.max(0, column - MARGIN_CHARS) : 0,
    length: 0,
  });
  let line = newLine();
  let sniffed = false;

  const keep = () => {
    kept.push(line);
    if (number >= offset) shown += Math.min(line.length, MAX_LINE_CHARS) + 1;
    if (shown > maxChars) last = Math.min(last, number);
  };
  const finish = (total?: number): Window => ({
    lines: maskLines(kept, { first: offset - 1 - skippedLines, last: last - 1 - skippedLines }, request, redactor),
    total,
  });

  for await (const chunk of chunks) {
    if (!sniffed && isBinary(chunk)) return undefined;
    sniffed = true;
    for (let start = 0; start < chunk.length; ) {
      if (number > last + MARGIN_LINES) {
        if (!count) return finish();
        number += countBreaks(chunk, start);
        line.length = chunk.endsWith("\n") ? 0 : 1;
        break;
      }
      const lineEnd = chunk.indexOf("\n", start);
      const end = lineEnd < 0 ? chunk.length : lineEnd;
      if (isKept(number)) {
        const from = start + Math.max(0, line.skipped - line.length);
        const room = widthOf(request, number === offset) + 2 * MARGIN_CHARS - line.text.length;
        line.text += chunk.slice(from, Math.min(end, from + room));
      }
      line.length += end - start;
      if (lineEnd < 0) break;
      if (isKept(number)) keep();
      [number, start] = [number + 1, end + 1];
      line = newLine();
    }
    if (number >= offset) scanned += chunk.length;
    if (!count && scanned > MAX_SCANNED_CHARS + column) {
      keep();
      return finish();
    }
  }
  if (line.length > 0 && isKept(number) && number <= last + MARGIN_LINES) keep();
  return finish(line.length > 0 ? number : number - 1);
}

const widthOf = ({ column, maxChars }: WindowRequest, isFirst: boolean): number =>
  Math.max(1, Math.min(isFirst && column !== undefined ? maxChars : MAX_LINE_CHARS, maxChars) - FRAME_CHARS);

/** Masks first and cuts afterwards: a secret that is cut in half no longer looks like one. */
function maskLines(
  kept: KeptLine[],
  wanted: { first: number; last: number },
  request: WindowRequest,
  redactor: Redactor,
) {
  if (wanted.last < wanted.first) return [];
  const joined = kept.map(({ text }) => text).join("\n");
  const spans = redactor.find(joined, request.path);
  const masked = (part: Span) => replaceSpans(joined, spans, redactor.placeholder, part);
  let next = 0;
  return kept.slice(0, wanted.last + 1).flatMap(({ text, skipped, length }, index): WindowLine[] => {
    // Where the line's first character would stand in `joined`.
    const origin = next - skipped;
    next += text.length + 1;
    if (index < wanted.first) return [];
    const isFirst = index === wanted.first;
    const width = widthOf(request, isFirst);
    const start = origin + (isFirst ? (request.column ?? 1) - 1 : 0);
    const lineEnd = origin + length - (skipped + text.length === length && text.endsWith("\r") ? 1 : 0);
    if (start >= lineEnd) return [{ text: "" }];
    let end = lineEnd - start <= width + FRAME_CHARS / 2 ? lineEnd : start + width;
    // Placeholders can be longer than what they stand for.
    while (masked({ start, end }).length > width + FRAME_CHARS / 2) end = start + Math.floor((end - start) * 0.8);
    if (end === lineEnd) return [{ text: masked({ start, end }) }];
    if ((joined.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    end = spans.find((span) => span.start < end && end < span.end)?.end ?? end;
    return [{ text: masked({ start, end }) + omissionMarker(lineEnd - end), cutAt: end - origin + 1 }];
  });
}
