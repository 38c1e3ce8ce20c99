import { jsonChars, largestPassing } from "../text/budget.js";
import { alignToCodePoint } from "../text/code-points.js";

const STEP = 4096;
/** Units that are not one code point of JSON each, the line feed aside. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON escapes them
const UNEVEN = /["\\\x00-\x09\x0b-\x1f\ud800-\udfff]+/g;

/** Converts between indexes into a string and code points of the JSON text that holds it. */
export type OffsetMap = {
  /** The offset of the string's closing quote. */
  end: number;
  offsetAt(index: number): number;
  /** The last index whose offset is not past `offset`; 0 for an offset before the string. */
  indexAt(offset: number): number;
};

/** `start` is the offset of the string's first character; `encode` gives a slice as it was saved. */
export function mapOffsets(text: string, start: number, encode = (slice: string) => slice): OffsetMap {
  const boundary = (step: number) => alignToCodePoint(text, Math.min(text.length, step * STEP));
  const width = (from: number, to: number) => widthInJson(encode(text.slice(from, to)));
  const checkpoints = [start];
  let end = start;
  for (let step = 0; step * STEP < text.length; step++) {
    end += width(boundary(step), boundary(step + 1));
    checkpoints.push(end);
  }
  const offsetAt = (index: number) => {
    const step = Math.floor(index / STEP);
    return (checkpoints[step] ?? end) + width(boundary(step), alignToCodePoint(text, index));
  };
  const indexAt = (offset: number) =>
    alignToCodePoint(
      text,
      Math.max(
        0,
        largestPassing(text.length, (index) => offsetAt(index) <= offset),
      ),
    );
  return { end, offsetAt, indexAt };
}

/** The code points between a string's quotes. Encoding only its uneven units is several times faster than all. */
function widthInJson(text: string): number {
  const uneven = text.match(UNEVEN)?.join(" ") ?? "";
  let lineFeeds = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lineFeeds++;
  return text.length + lineFeeds - uneven.length + jsonChars(uneven) - 2;
}
