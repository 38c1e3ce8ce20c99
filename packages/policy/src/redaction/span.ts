/** Where a secret stands in a text. It never holds a line break. */
export interface Span {
  start: number;
  end: number;
}

export const shifted = (spans: Span[], by: number): Span[] =>
  spans.map(({ start, end }) => ({ start: start + by, end: end + by }));

/** Sorted, with those that overlap joined. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.sort((one, other) => one.start - other.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** The part of `text` from `start` to `end` with each span replaced. A span that crosses an edge is replaced whole. */
export function replaceSpans(
  text: string,
  spans: readonly Span[],
  replacement: (value: string) => string,
  { start, end }: Span = { start: 0, end: text.length },
): string {
  let result = "";
  let copied = start;
  for (const span of spans) {
    if (span.start >= end) break;
    if (span.end <= start) continue;
    result += text.slice(copied, span.start) + replacement(text.slice(span.start, span.end));
    copied = span.end;
  }
  return result + text.slice(copied, end);
}

/** For a match that ends in `tail`. */
export function spanOfTail(match: RegExpExecArray, tail: string): Span {
  const end = match.index + match[0].length;
  return { start: end - tail.length, end };
}

/** The match of a sticky pattern at an index. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
