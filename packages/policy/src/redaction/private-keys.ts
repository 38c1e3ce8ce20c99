import { type Span, shifted } from "./span.js";

const MARKER = /-----(BEGIN|END) [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
/** A real line end, or one spelled `\n` inside a string. Captured, so that the pieces add up to the text. */
const LINE_END = /(\n|\\n)/;
/** What may stand before key material: a `path:12:` or number from a listing, a diff sign, a comment, a quote. */
const LEAD = /^(?:[^\s:]{1,300}[:-]\d{1,9}[:-]|[ \t]{0,12}\d{1,9}[\t:|→-])?[\s"'`#*>+-]*(?:\/\/ )?/;
const TRAIL = " \t\r\"'`,;+\\)";
const ARMOUR_HEADER = /^(?:Proc-Type|DEK-Info|Version|Comment): /;
const KEY_TEXT = /^[\w+/=-]+$/;
const IDENTIFIER = /^(?:[a-z]{1,12}|[A-Za-z]+(?:_[A-Za-z]+){1,3})$/;
const MASKED = /^\[masked-secret[:\w]*\]$/;
const LONG_RUN = /[A-Za-z0-9+/=]{40,}/g;

/**
 * The lines of key material next to a marker, one by one. Code that only mentions the markers is left alone,
 * and a key that a window or a cut has robbed of one marker is still found.
 */
export function findPrivateKeys(text: string): Span[] {
  if (!text.includes("PRIVATE KEY")) return [];
  const found: Span[][] = [];
  let from = 0;
  let opened = false;
  for (const marker of text.matchAll(MARKER)) {
    const closes = marker[1] === "END";
    found.push(shifted(findBetween(text.slice(from, marker.index), opened, closes), from));
    from = marker.index + marker[0].length;
    opened = !closes;
  }
  return [...found, shifted(findBetween(text.slice(from), opened, false), from)].flat();
}

const longRuns = (text: string): Span[] =>
  [...text.matchAll(LONG_RUN)].map((run) => ({ start: run.index, end: run.index + run[0].length }));

function findBetween(text: string, opened: boolean, closed: boolean): Span[] {
  if (!opened && !closed) return [];
  const pieces = text.split(LINE_END);
  if (opened && closed && pieces.length === 1) {
    return /^[\w+/= -]{16,}$/.test(text) ? [{ start: 0, end: text.length }] : longRuns(text);
  }
  const starts = [0];
  for (const piece of pieces) starts.push((starts.at(-1) ?? 0) + piece.length);
  const found: Span[][] = [];
  for (let at = opened ? 0 : pieces.length - 1; at >= 0 && at < pieces.length; at += opened ? 2 : -2) {
    const material = findInLine(pieces[at] ?? "");
    const sharesLineWithMarker = at === 0 || at === pieces.length - 1;
    if (material) found.push(shifted(material, starts[at] ?? 0));
    else if (!sharesLineWithMarker) break;
  }
  return found.flat();
}

/** The line's key material, or undefined if the line cannot be part of a key. */
function findInLine(line: string): Span[] | undefined {
  const start = LEAD.exec(line)?.[0].length ?? 0;
  let end = line.length;
  while (end > start && TRAIL.includes(line.charAt(end - 1))) end--;
  if (line.endsWith("\\r", end)) end -= 2;
  const body = line.slice(start, end);
  if (body === "" || MASKED.test(body) || ARMOUR_HEADER.test(body)) return [];
  if (KEY_TEXT.test(body) && !IDENTIFIER.test(body)) return [{ start, end }];
  const runs = longRuns(line);
  return runs.length > 0 ? runs : undefined;
}
