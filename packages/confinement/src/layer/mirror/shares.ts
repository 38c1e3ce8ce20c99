import { childOf, parentOf } from "../../project/project.js";

const MAX_PIECES = 1000;
/** Node looks at the entries of a folder that is split, and is slower at that than `find`. */
const MAX_SPLIT_ENTRIES = 500;

/** A tree, cut up for several processes to search. */
export interface Shares {
  /** The folders that were split. Their own entries are in no share. */
  split: string[];
  /** Each a list of whole folders. */
  shares: string[][];
}

/** Cuts a tree into at most `count` shares of about equal size. `listings` holds each folder's entries by name. */
export function shareOut(
  listings: ReadonlyMap<string, ReadonlyMap<string, unknown>>,
  count: number,
  mayEnter: (folder: string) => boolean,
): Shares {
  const sizes = new Map<string, number>();
  for (const [folder, { size }] of listings) {
    for (let at = folder; ; at = parentOf(at)) {
      sizes.set(at, (sizes.get(at) ?? 0) + size);
      if (at === "") break;
    }
  }
  const sizeOf = (folder: string) => sizes.get(folder) ?? 0;
  const split: string[] = [];
  const pieces: string[] = [];
  const queue = [""];
  for (const folder of queue) {
    const names = [...(listings.get(folder)?.keys() ?? [])];
    const isLarge = count > 1 && sizeOf(folder) > sizeOf("") / (2 * count);
    if (!isLarge || names.length > MAX_SPLIT_ENTRIES || queue.length > MAX_PIECES) pieces.push(folder);
    else {
      split.push(folder);
      queue.push(...names.map((name) => childOf(folder, name)).filter((path) => listings.has(path) && mayEnter(path)));
    }
  }
  const shares = Array.from({ length: Math.min(count, pieces.length) }, () => ({ size: 0, folders: [] as string[] }));
  for (const folder of pieces.sort((a, b) => sizeOf(b) - sizeOf(a))) {
    const lightest = shares.reduce((least, each) => (each.size < least.size ? each : least));
    lightest.size += sizeOf(folder);
    lightest.folders.push(folder);
  }
  return { split, shares: shares.map(({ folders }) => folders) };
}
