import { diffArrays } from "diff";
import { diffIndices } from "node-diff3";

/** Old lines `[oldStart, oldEnd)` became new lines `[newStart, newEnd)`. */
export interface Edit {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** node-diff3 takes time by the pairs of equal lines, and jsdiff by the square of the edits. */
const MAX_EQUAL_PAIRS = 20_000_000;
const MAX_EDITS = 1_000;
const MAX_EDIT_STEPS = 50_000_000;

/** Each line keeps its ending. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** How many lines all the lists share at the start, and then at the end. */
export function commonEnds(first: readonly string[], ...others: (readonly string[])[]): [number, number] {
  const shortest = Math.min(first.length, ...others.map((lines) => lines.length));
  let head = 0;
  while (head < shortest && others.every((lines) => lines[head] === first[head])) head++;
  let tail = 0;
  while (head + tail < shortest && others.every((lines) => lines.at(-1 - tail) === first.at(-1 - tail))) tail++;
  return [head, tail];
}

export function isQuickToMatch(a: readonly string[], b: readonly string[]): boolean {
  const counts = new Map<string, number>();
  for (const line of a) counts.set(line, (counts.get(line) ?? 0) + 1);
  return b.reduce((pairs, line) => pairs + (counts.get(line) ?? 0), 0) <= MAX_EQUAL_PAIRS;
}

/** Always right, and the shortest unless the file is both very repetitive and much changed. */
export function editsBetween(before: readonly string[], after: readonly string[]): Edit[] {
  const [head, tail] = commonEnds(before, after);
  const a = before.slice(head, before.length - tail);
  const b = after.slice(head, after.length - tail);
  const edit = (oldStart: number, oldLength: number, newStart: number, newLength: number): Edit => ({
    oldStart: head + oldStart,
    oldEnd: head + oldStart + oldLength,
    newStart: head + newStart,
    newEnd: head + newStart + newLength,
  });
  if (isQuickToMatch(a, b)) return diffIndices(a, b).map(({ buffer1, buffer2 }) => edit(...buffer1, ...buffer2));
  const maxEditLength = Math.min(MAX_EDITS, Math.ceil(MAX_EDIT_STEPS / (a.length + b.length)));
  const parts = diffArrays(a, b, { maxEditLength });
  if (!parts) return [edit(0, a.length, 0, b.length)];
  let oldAt = 0;
  let newAt = 0;
  return parts.flatMap(({ added, removed, count }) => {
    const [oldLength, newLength] = [added ? 0 : count, removed ? 0 : count];
    oldAt += oldLength;
    newAt += newLength;
    return added || removed ? [edit(oldAt - oldLength, oldLength, newAt - newLength, newLength)] : [];
  });
}
