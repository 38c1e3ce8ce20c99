/** Indexes into a string; `end` is not included. */
export type Stretch = { start: number; end: number };

/** A paragraph is followed no further than this in either direction, so a page of one paragraph costs no more. */
const REACH = 4000;

/** The lines around `index` up to the nearest blank ones, without the last line break. */
export function paragraphAt(text: string, index: number): Stretch {
  const from = Math.max(0, index - REACH);
  const above = text.slice(from, index);
  const below = text.slice(index, index + REACH);
  const end = below.search(/\r?\n[ \t\r]*(?:\n|$)|$/);
  return { start: from + afterLastBlankLine(above), end: index + end };
}

function afterLastBlankLine(text: string): number {
  for (let end = text.lastIndexOf("\n"); end > 0; ) {
    const previous = text.lastIndexOf("\n", end - 1);
    if (previous >= 0 && /^[ \t\r]*$/.test(text.slice(previous + 1, end))) return end + 1;
    end = previous;
  }
  return 0;
}

/** The paragraph of the last visible character before `index`. */
export function paragraphBefore(text: string, index: number): Stretch | undefined {
  const from = Math.max(0, index - REACH);
  const visible = text.slice(from, index).trimEnd().length;
  return visible === 0 ? undefined : paragraphAt(text, from + visible - 1);
}

/** The paragraph of the first visible character from `index` on. */
export function paragraphAfter(text: string, index: number): Stretch | undefined {
  const visible = text.slice(index, index + REACH).search(/\S/);
  return visible < 0 ? undefined : paragraphAt(text, index + visible);
}

export const textOf = (text: string, stretch?: Stretch) => (stretch ? text.slice(stretch.start, stretch.end) : "");
