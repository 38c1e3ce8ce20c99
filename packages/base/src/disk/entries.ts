import { randomUUID } from "node:crypto";
import { lstat, readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { ignoreMissing } from "./system-errors.js";

/** Names an entry that is being deleted. Whoever finds one may finish the job. */
export const DISCARDED_PREFIX = ".tmp-old-";

export type EntrySize = { bytes: number; modifiedMs: number };

/** The logical bytes and latest change of a file or a folder's tree. Undefined if it has gone. */
export async function measureEntry(path: string): Promise<EntrySize | undefined> {
  const stats = await lstat(path).catch(ignoreMissing);
  if (!stats) return undefined;
  if (!stats.isDirectory()) return { bytes: stats.size, modifiedMs: stats.mtimeMs };
  const names = (await readdir(path).catch(ignoreMissing)) ?? [];
  const total = { bytes: 0, modifiedMs: stats.mtimeMs };
  for (const child of await Promise.all(names.map((name) => measureEntry(join(path, name))))) {
    total.bytes += child?.bytes ?? 0;
    total.modifiedMs = Math.max(total.modifiedMs, child?.modifiedMs ?? 0);
  }
  return total;
}

/** Renames before deleting, so that an interrupted removal never leaves half an entry under its name. */
export async function removeEntry(folder: string, name: string): Promise<void> {
  const discarded = join(folder, `${DISCARDED_PREFIX}${randomUUID()}`);
  await rename(join(folder, name), discarded).catch(ignoreMissing);
  await rm(discarded, { recursive: true, force: true });
}
