export interface FirstByPath<Entry> {
  /** False once it is certain that an entry with this path would not be kept. */
  wants(path: string): boolean;
  add(entry: Entry): void;
  sorted(): Entry[];
}

/** How many times `count` entries gather between two sorts. */
const BATCH = 8;

/**
 * Keeps the `count` admitted entries whose paths sort first, so that a parallel walk gives one answer in bounded
 * memory. Judging a path costs more than finding it, so `admits` is asked only about those that would be kept.
 */
export function firstByPath<Entry extends { path: string }>(
  count: number,
  admits: (path: string) => boolean,
): FirstByPath<Entry> {
  let entries: Entry[] = [];
  let admitted = new Set<Entry>();
  let bound: string | undefined;
  const sorted = () => {
    const kept = new Set<Entry>();
    for (const entry of entries.sort((one, other) => (one.path < other.path ? -1 : 1))) {
      if (kept.size === count) break;
      if (admitted.has(entry) || admits(entry.path)) kept.add(entry);
    }
    [entries, admitted] = [[...kept], kept];
    if (entries.length === count) bound = entries.at(-1)?.path ?? "";
    return entries;
  };
  return {
    wants: (path) => bound === undefined || path < bound,
    add(entry) {
      if (entries.push(entry) >= BATCH * count) sorted();
    },
    sorted,
  };
}
