const HIGH_SURROGATE = /[\uD800-\uDBFF]/;

function startsPair(text: string, index: number): boolean {
  return (text.charCodeAt(index) & 0xfc00) === 0xd800 && (text.charCodeAt(index + 1) & 0xfc00) === 0xdc00;
}

/** Counts as `[...text].length` does, so a lone surrogate is one code point. */
export function countCodePoints(text: string): number {
  const first = text.search(HIGH_SURROGATE);
  if (first < 0) return text.length;
  let count = text.length;
  for (let index = first; index < text.length; index++) {
    if (startsPair(text, index)) count--;
  }
  return count;
}

/** The string index `count` code points after index `from`, or the text's end. */
export function advanceCodePoints(text: string, from: number, count: number): number {
  if (!HIGH_SURROGATE.test(text.slice(from, from + count))) return Math.min(text.length, from + count);
  let index = from;
  for (let left = count; left > 0 && index < text.length; left--) index += startsPair(text, index) ? 2 : 1;
  return index;
}

/** `text.slice(start, end)` counted in code points. Neither bound may be negative. */
export function sliceCodePoints(text: string, start: number, end = Number.POSITIVE_INFINITY): string {
  const from = advanceCodePoints(text, 0, start);
  return text.slice(from, advanceCodePoints(text, from, Math.max(0, end - start)));
}

/** Moves a string index back by one if it would split a surrogate pair. */
export function alignToCodePoint(text: string, index: number): number {
  return startsPair(text, index - 1) ? index - 1 : index;
}
