import { keepHead } from "@understudy/base";
import type { Redactor } from "@understudy/policy";
import { isBinary } from "../text/decode.js";
import { countBreaks, MAX_LINE_CHARS } from "../text/numbered.js";

export interface WindowRequest {
  /** The first line is 1. */
  offset: number;
  limit: number;
  maxChars: number;
  /** Whether to go on to the end, to count the lines. */
  count: boolean;
}

export interface Window {
  /** Masked. */
  lines: string[];
  /** Absent when the end was not reached. */
  total?: number;
}

/** A private key is recognised by its first or last line, which may lie this far outside the window. */
const MARGIN_LINES = 60;
/** Room for a secret that starts in the part of a long line that is shown. */
const KEPT_LINE_CHARS = 4 * MAX_LINE_CHARS;
/** Past the start of the window, an endless line is not followed further than this. */
const MAX_SCANNED_CHARS = 16_000_000;

/** Picks some lines out of a text that comes in chunks, in bounded memory. Undefined for a binary file. */
export async function readWindow(
  chunks: Iterable<string> | AsyncIterable<string>,
  { offset, limit, maxChars, count }: WindowRequest,
  redactor: Redactor,
): Promise<Window | undefined> {
  const first = Math.max(1, offset - MARGIN_LINES);
  let last = offset + limit - 1;
  const kept: string[] = [];
  const dropped: number[] = [];
  let [number, line, length, shown, scanned] = [1, "", 0, 0, 0];
  let sniffed = false;

  const keep = () => {
    kept.push(line);
    dropped.push(length - line.length);
    if (number >= offset) shown += Math.min(length, MAX_LINE_CHARS) + 1;
    if (shown > maxChars) last = Math.min(last, number);
  };
  const finish = (total?: number): Window => {
    const masked = redactor.mask(kept.join("\n")).split("\n");
    const lines = masked.slice(offset - first, Math.min(kept.length, last - first + 1));
    const withMarker = (text: string, gone = 0) => (gone === 0 ? text : keepHead(text, MAX_LINE_CHARS, gone));
    return { lines: lines.map((text, index) => withMarker(text, dropped[offset - first + index])), total };
  };

  for await (const chunk of chunks) {
    if (!sniffed && isBinary(chunk)) return undefined;
    sniffed = true;
    for (let start = 0; start < chunk.length; ) {
      if (number > last + MARGIN_LINES) {
        if (!count) return finish();
        number += countBreaks(chunk, start);
        length = chunk.endsWith("\n") ? 0 : 1;
        break;
      }
      const lineEnd = chunk.indexOf("\n", start);
      const end = lineEnd < 0 ? chunk.length : lineEnd;
      if (number >= first) line += chunk.slice(start, Math.min(end, start + KEPT_LINE_CHARS - line.length));
      length += end - start;
      if (lineEnd < 0) break;
      if (number >= first) keep();
      [number, line, length, start] = [number + 1, "", 0, end + 1];
    }
    if (number >= offset) scanned += chunk.length;
    if (!count && scanned > MAX_SCANNED_CHARS) {
      keep();
      return finish();
    }
  }
  if (length > 0 && number >= first && number <= last + MARGIN_LINES) keep();
  return finish(length > 0 ? number : number - 1);
}
