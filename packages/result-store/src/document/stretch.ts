import { largestPassing } from "../text/budget.js";

/** Indexes into a string; `end` is not included. */
export type Stretch = { start: number; end: number };

/** The last of these stretches, which are in order, to start at or before `index`, if it reaches that far. */
export function stretchAt<Found extends Stretch>(stretches: Found[], index: number): Found | undefined {
  const last = stretches[largestPassing(stretches.length - 1, (at) => (stretches[at]?.start ?? 0) <= index)];
  return last && index < last.end ? last : undefined;
}

export const textOf = (text: string, { start, end }: Stretch) => text.slice(start, end);
