import { randomUUID } from "node:crypto";
import { renameSync } from "node:fs";
import { basename, join } from "node:path";
import { entryAt, ifReachable, namesIn, removeTree } from "@understudy/base";
import { annexOf } from "./annex.js";
import { CLAIMS, claimFolder, isClaimed } from "./claim.js";
import { CACHES, JOBS, MIRRORS } from "./layout.js";
import { bytesOnDisk } from "./size.js";

/** A job's folder is claimed just after it is made. */
const UNCLAIMED_GRACE_MS = 60_000;
const DISCARDED = "discarded-";

const foldersIn = (folder: string) => namesIn(folder).map((name) => join(folder, name));

/**
 * Removes what dead processes left, and then the least recently used idle mirrors and build caches, until all of those
 * take at most `maxBytes`. What cannot be removed is left for the next sweep.
 */
export async function sweepLayers(stateFolder: string, maxBytes: number): Promise<void> {
  const stores = [stateFolder, annexOf(stateFolder) ?? []].flat();
  const remove = (folder: string) => removeTree(folder).catch(() => {});
  for (const folder of stores.flatMap((store) => foldersIn(join(store, JOBS)))) {
    const hasOwner = namesIn(join(folder, CLAIMS)).length > 0;
    const isNew = Date.now() - (entryAt(folder)?.mtimeMs ?? 0) < UNCLAIMED_GRACE_MS;
    if (hasOwner ? !isClaimed(folder) : !isNew) await remove(folder);
  }
  for (const folder of stores.flatMap(foldersIn)) if (basename(folder).startsWith(DISCARDED)) await remove(folder);

  const projects = stores.flatMap((store) => [MIRRORS, CACHES].flatMap((kind) => foldersIn(join(store, kind))));
  const kept: { folder: string; bytes: number; usedMs: number }[] = [];
  for (const folder of projects.flatMap(foldersIn)) {
    kept.push({ folder, bytes: await bytesOnDisk(folder), usedMs: entryAt(join(folder, CLAIMS))?.mtimeMs ?? 0 });
  }
  let excess = kept.reduce((sum, { bytes }) => sum + bytes, 0) - maxBytes;
  for (const { folder, bytes } of kept.sort((a, b) => a.usedMs - b.usedMs)) {
    if (excess <= 0) return;
    const claim = ifReachable(() => claimFolder(folder));
    if (!claim) continue;
    // Renamed first, so that nobody finds half of it.
    const discarded = join(folder, "../../..", DISCARDED + randomUUID());
    ifReachable(() => renameSync(folder, discarded));
    claim.release();
    await remove(discarded);
    excess -= bytes;
  }
}
