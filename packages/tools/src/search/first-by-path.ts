export interface FirstByPath<Entry> {
  /** False once it is certain that an entry with this path would not be kept. */
  wants(path: string): boolean;
  add(entry: Entry): void;
  sorted(): Entry[];
}

/** Keeps the `count` entries whose paths sort first, so that a parallel walk gives one answer in bounded memory. */
export function firstByPath<Entry extends { path: string }>(count: number): FirstByPath<Entry> {
  let entries: Entry[] = [];
  let bound: string | undefined;
  const sorted = () => {
    entries = entries.sort((one, other) => (one.path < other.path ? -1 : 1)).slice(0, count);
    if (entries.length === count) bound = entries.at(-1)?.path ?? "";
    return entries;
  };
  return {
    wants: (path) => bound === undefined || path < bound,
    add(entry) {
      if (entries.push(entry) >= 2 * count) sorted();
    },
    sorted,
  };
}
