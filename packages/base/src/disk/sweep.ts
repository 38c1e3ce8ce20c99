import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Outcome } from "../outcome.js";
import { DISCARDED_PREFIX, type EntrySize, measureEntry, removeEntry } from "./entries.js";
import { ioFailure } from "./io-failure.js";
import { ignoreMissing } from "./system-errors.js";

export type SweepOptions = {
  /** Entries that have not changed for this long are removed. */
  maxAgeMs: number;
  /** Then the oldest go, until the rest take no more than this. */
  maxBytes: number;
  /** Nothing that changed more recently than this is removed for size. Default: 0. */
  minAgeMs?: number;
  /** Asked just before a removal. A spared entry still counts towards `maxBytes`. */
  spare?: (name: string) => boolean | Promise<boolean>;
};

/** Sweeps the files and folders directly inside `folder`. Names that start with a dot are left alone. */
export async function sweepFolder(
  folder: string,
  { maxAgeMs, maxBytes, minAgeMs = 0, spare }: SweepOptions,
): Promise<Outcome<{ removed: string[]; bytes: number }, "STORE_IO">> {
  try {
    const entries: (EntrySize & { name: string })[] = [];
    for (const name of (await readdir(folder).catch(ignoreMissing)) ?? []) {
      if (name.startsWith(DISCARDED_PREFIX)) await removeEntry(folder, name);
      const size = name.startsWith(".") ? undefined : await measureEntry(join(folder, name));
      if (size) entries.push({ name, ...size });
    }
    let bytes = entries.reduce((sum, entry) => sum + entry.bytes, 0);
    const removed: string[] = [];
    for (const entry of entries.sort((a, b) => a.modifiedMs - b.modifiedMs)) {
      const ageMs = Math.max(0, Date.now() - entry.modifiedMs);
      if (ageMs <= maxAgeMs && (bytes <= maxBytes || ageMs < minAgeMs)) break;
      if (await spare?.(entry.name)) continue;
      await removeEntry(folder, entry.name);
      removed.push(entry.name);
      bytes -= entry.bytes;
    }
    return { ok: true, removed, bytes };
  } catch (error) {
    return ioFailure(`sweep ${folder}`, error);
  }
}
