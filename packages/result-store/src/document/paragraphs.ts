import type { Stretch } from "./stretch.js";

/** A paragraph is followed no further than this in either direction, so a page of one paragraph costs no more. */
const REACH = 4000;

/** The lines around `index` up to the nearest blank ones, without the last line break. */
export function paragraphAt(text: string, index: number): Stretch {
  const from = Math.max(0, index - REACH);
  const start = from + afterLastBlankLine(text.slice(from, index));
  return { start, end: index + lengthToBlankLine(text.slice(index, index + REACH)) };
}

/** The rest of the paragraph at `index`, or the next one if only blanks are left of it. */
export function textUpToBlankLine(text: string, index: number): string {
  const below = text.slice(index, index + REACH).trimStart();
  return below.slice(0, lengthToBlankLine(below));
}

function lengthToBlankLine(text: string): number {
  const blankLine = text.search(/\n[ \t\r]*(?:\n|$)/);
  return blankLine < 0 ? text.length : blankLine - Number(text[blankLine - 1] === "\r");
}

function afterLastBlankLine(text: string): number {
  for (let end = text.lastIndexOf("\n"); end > 0; ) {
    const previous = text.lastIndexOf("\n", end - 1);
    if (previous >= 0 && (previous === end - 1 || /^[ \t\r]*$/.test(text.slice(previous + 1, end)))) return end + 1;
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
