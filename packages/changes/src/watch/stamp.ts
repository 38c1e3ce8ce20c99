import type { Stats } from "node:fs";
import { hasSettled } from "@understudy/base";

const ABSENT = "absent";

/** Differs after any change to the entry, provided that it had settled. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino} ${stats.mode}` : ABSENT;
}

/** Undefined while a second change could still get the same times. */
export function settledStamp(stats: Stats | undefined): string | undefined {
  if (!stats) return ABSENT;
  return hasSettled(stats) ? stampOf(stats) : undefined;
}
