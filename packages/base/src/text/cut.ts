import { omissionMarker } from "./marker.js";

const splitsPair = (text: string, index: number): boolean => (text.codePointAt(index - 1) ?? 0) > 0xffff;

const head = (text: string, length: number): string => text.slice(0, splitsPair(text, length) ? length - 1 : length);

function tail(text: string, length: number): string {
  const start = text.length - length;
  return text.slice(splitsPair(text, start) ? start + 1 : start);
}

/** The start of a text and an ellipsis, for a label or where a marker would not fit. */
export function abbreviate(text: string, max: number): string {
  if (text.length <= max) return text;
  return max < 1 ? "" : `${head(text, max - 1)}…`;
}

/**
 * The start of a text, in at most `max` UTF-16 units, the marker of the cut included. The marker also counts
 * `dropped` characters, which followed the text and are already gone.
 */
export function keepHead(text: string, max: number, dropped = 0): string {
  if (dropped === 0 && text.length <= max) return text;
  const length = text.length + dropped;
  const room = max - omissionMarker(length).length;
  if (room < 1) return abbreviate(text, max);
  const kept = head(text, room);
  return kept + omissionMarker(length - kept.length);
}

/** Both ends of a text, in at most `max` UTF-16 units, the marker of the cut included. */
export function keepHeadAndTail(text: string, max: number): string {
  if (text.length <= max) return text;
  const room = max - `\n${omissionMarker(text.length)}\n`.length;
  if (room < 2) return abbreviate(text, max);
  const start = head(text, Math.floor(room / 2));
  const end = tail(text, Math.floor(room - start.length));
  return `${start}\n${omissionMarker(text.length - start.length - end.length)}\n${end}`;
}
