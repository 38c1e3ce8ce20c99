import type { Stats } from "node:fs";

const ABSENT = "absent";

/** Differs after any change to the entry, provided that it had settled. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino} ${stats.mode}` : ABSENT;
}

/** Undefined while a second change could still get the same times: a clock tick, or two seconds on a coarse disk. */
export function settledStamp(stats: Stats | undefined): string | undefined {
  if (!stats) return ABSENT;
  const tick = stats.ctimeMs % 1000 === 0 ? 2_000 : 30;
  return Date.now() - stats.ctimeMs > tick ? stampOf(stats) : undefined;
}
