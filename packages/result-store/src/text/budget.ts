import { countCodePoints, sliceCodePoints } from "./code-points.js";

/** The code points that a value takes as compact JSON, quotes and escapes included. */
export function jsonChars(value: object | string): number {
  return countCodePoints(JSON.stringify(value));
}

/** The largest integer in 0..max that passes a test which only turns from true to false; -1 if none does. */
export function largestPassing(max: number, passes: (candidate: number) => boolean): number {
  let low = -1;
  let high = max;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * Builds the largest value, for a size in 0..max, whose JSON stays within `budget` code points.
 * Returns `build(0)` when even that is too large, so the caller must keep the fixed part small.
 */
export function fitJson<Value extends object | string>(
  budget: number,
  max: number,
  build: (size: number) => Value,
): Value {
  const whole = build(max);
  if (jsonChars(whole) <= budget) return whole;
  const size = largestPassing(max - 1, (candidate) => jsonChars(build(candidate)) <= budget);
  return build(Math.max(0, size));
}

/** Builds a value around the longest opening of `text` that keeps its JSON within `budget` code points. */
export function fitText<Value extends object | string>(
  budget: number,
  text: string,
  build: (opening: string) => Value,
): Value {
  const candidate = sliceCodePoints(text, 0, budget);
  return fitJson(budget, countCodePoints(candidate), (size) => build(sliceCodePoints(candidate, 0, size)));
}

/** The longest opening of `text` that takes at most `budget` code points as a JSON string. */
export function clipText(budget: number, text: string): string {
  return fitText(budget, text, (opening) => opening);
}
