import { chmodSync, lstatSync, renameSync } from "node:fs";
import { join } from "node:path";
import { copyEntry } from "./copy.js";
import type { Leftover } from "./overrides.js";
import { isFile, modeOf, type Stamp } from "./stamp.js";

const OWNER_READS = 0o400;

/** Keeps the leftovers of the layers that do not have the mirror. They keep their times, which build tools go by. */
export interface Shelf {
  /** `isLeaving` says that the mirror no longer needs the file. */
  store(leftover: Leftover, file: string, isLeaving: boolean): void;
  restore(leftover: Leftover, file: string): void;
}

export function createShelf(folder: string): Shelf {
  let count = 0;
  return {
    store(leftover, file, isLeaving) {
      if (leftover.shelved || !leftover.stamp) return;
      const place = join(folder, String(count++));
      if (isLeaving && !isHardLinked(file)) renameSync(file, place);
      else copyAnyway(file, place, leftover.stamp);
      leftover.shelved = place;
    },
    restore(leftover, file) {
      if (!leftover.shelved || !leftover.stamp) return;
      if (leftover.isShared) {
        copyAnyway(leftover.shelved, file, leftover.stamp);
        return;
      }
      renameSync(leftover.shelved, file);
      leftover.shelved = undefined;
    },
  };
}

/** Its other name may stay in the mirror, where the next layer could write through it. */
const isHardLinked = (file: string): boolean => lstatSync(file).nlink > 1;

/** A command may leave a file that its owner cannot read. */
function copyAnyway(from: string, to: string, stamp: Stamp): void {
  const isClosed = isFile(stamp) && (modeOf(stamp) & OWNER_READS) === 0;
  if (isClosed) chmodSync(from, OWNER_READS);
  copyEntry(from, to, stamp);
  if (isClosed) for (const file of [from, to]) chmodSync(file, modeOf(stamp));
}
