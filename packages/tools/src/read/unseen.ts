import type { LineRange, Unseen } from "../workspace/memory.js";

export interface ShownLine {
  number: number;
  /** The first column shown, and the first left out if the line was cut. */
  from: number;
  cutAt?: number | undefined;
}

export const allUnseen = (total: number): Unseen => ({
  lines: total === 0 ? [] : [{ first: 1, last: total }],
  columns: new Map(),
});

const without = (ranges: readonly LineRange[], gone: LineRange): LineRange[] =>
  ranges
    .flatMap(({ first, last }) => [
      { first, last: Math.min(last, gone.first - 1) },
      { first: Math.max(first, gone.last + 1), last },
    ])
    .filter(({ first, last }) => first <= last);

/** A long line counts once it has been shown from its start to its end, in order. */
export function markShown(unseen: Unseen, shown: readonly ShownLine[]): void {
  const whole: LineRange[] = [];
  for (const { number, from, cutAt } of shown) {
    const reached = unseen.columns.get(number) ?? 1;
    if (from > reached) continue;
    const run = whole.at(-1);
    if (cutAt !== undefined) unseen.columns.set(number, Math.max(reached, cutAt));
    else if (run?.last === number - 1) run.last = number;
    else whole.push({ first: number, last: number });
  }
  unseen.lines = whole.reduce(without, unseen.lines);
}

/** What is unseen after an edit that added `growth` lines at each of these lines, given in order. */
export function afterEdit(unseen: Unseen, at: readonly number[], growth: number): Unseen {
  const moved = (line: number, inclusive: number) =>
    Math.max(1, line + growth * (at.findLastIndex((edited) => edited < line + inclusive) + 1));
  const lines = unseen.lines.map(({ first, last }) => {
    const [one, other] = [moved(first, 0), moved(last, 1)];
    return { first: Math.min(one, other), last: Math.max(one, other) };
  });
  return { lines, columns: new Map() };
}

/** The Read that shows the first unseen part. */
export function nextRead(unseen: Unseen | undefined): string {
  const { first, last } = unseen?.lines[0] ?? { first: 1, last: 0 };
  const column = unseen?.columns.get(first);
  if (column !== undefined) return `offset ${first}, column ${column}`;
  return last < first ? "offset 1" : `offset ${first}, limit ${last - first + 1}`;
}
