import { chmodSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { entryAt } from "@understudy/base";
import { foldersAbove, nameOf, parentOf } from "../../project/project.js";
import type { Survey } from "../../project/survey.js";
import { readOriginal } from "./original.js";

const COARSEST_TICK_MS = 2000;

/** A time on the disk's clock that is later than every write so far, and no later than any to come. */
export async function nextDiskTime(ownFolder: string): Promise<number> {
  const now = () => {
    chmodSync(ownFolder, 0o700);
    return statSync(ownFolder).ctimeMs;
  };
  const first = now();
  for (;;) {
    const time = now();
    if (time !== first) return time;
    await sleep(1);
  }
}

/** Tells whether a path in the project has changed since `startMs`. The survey is of that moment. */
export function watchOvertaking(top: string, survey: Survey, startMs: number) {
  const names = new Map<string, Set<string>>();
  function existed(path: string): boolean | undefined {
    const folder = parentOf(path);
    const listing = survey.listings.get(folder);
    // The survey does not say what closed folders held.
    if (!listing) return folder && existed(folder) === false ? false : undefined;
    if (!names.has(folder)) names.set(folder, new Set(listing.names));
    return names.get(folder)?.has(nameOf(path));
  }
  const wasReplaced = (folder: string) => {
    const listing = survey.listings.get(folder);
    return listing !== undefined && listing.stats.ino !== entryAt(`${top}/${folder}`)?.ino;
  };
  return (path: string, now = readOriginal(top)): boolean => {
    const stats = now.statsAt(path);
    if (!stats) return existed(path) === true;
    if (existed(path) === false || foldersAbove(path).some(wasReplaced)) return true;
    if (stats.isDirectory()) return !survey.listings.has(path) || wasReplaced(path);
    return stats.ctimeMs >= startMs - (stats.ctimeMs % 1000 === 0 ? COARSEST_TICK_MS : 0);
  };
}
