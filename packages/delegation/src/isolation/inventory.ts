import { existsSync, readdirSync, type Stats } from "node:fs";
import { forEachPaced } from "@understudy/base";
import {
  CACHE_MARKER,
  childOf,
  isOutputFolder,
  isPackageFolder,
  openDisk,
  RecordFault,
  VIRTUAL_ENV_MARKER,
} from "@understudy/changes";
import type { PathPolicy } from "@understudy/policy";

export const COPY_LIMITS = { bytes: 4 * 1024 ** 3, entries: 400_000 } as const;

export interface Item {
  path: string;
  kind: "folder" | "file" | "link";
  size: number;
  mode: number;
  mtimeMs: number;
  /** Inside a folder of installed packages. */
  installed: boolean;
}

export interface Inventory {
  /** A folder comes before what it holds. */
  items: Item[];
  /** Dependency folders that are left empty, to be mounted. */
  borrowed: string[];
}

/** Lists what a copy takes. Past the limits it refuses at once, before anything is written. */
export async function takeInventory(
  root: string,
  paths: PathPolicy,
  mounted: boolean,
  signal?: AbortSignal,
): Promise<Inventory> {
  const disk = openDisk(root);
  const inventory: Inventory = { items: [], borrowed: [] };
  // `depth` counts the levels below a dependency folder.
  const folders = [{ path: "", depth: 0 }];
  let bytes = 0;
  await forEachPaced(folders, (folder) => {
    stopIfAborted(signal);
    for (const name of readdirSync(disk.locate(folder.path))) {
      const path = childOf(folder.path, name);
      const stats = disk.stat(path);
      const kind = stats && kindOf(stats);
      // Packages ship public files with secret-like names, such as a bundle of certificates.
      if (!kind || paths.isVcsInternal(name) || (folder.depth < 2 && paths.isSecret(path))) continue;
      const installed = folder.depth > 0;
      if (kind === "folder") {
        const holds = (marker: string) => existsSync(`${disk.locate(path)}/${marker}`);
        const isDependency = installed || isPackageFolder(name, paths) || holds(VIRTUAL_ENV_MARKER);
        if (isOutputFolder(name, false) || (!isDependency && holds(CACHE_MARKER))) continue;
        if (isDependency && mounted) inventory.borrowed.push(path);
        else folders.push({ path, depth: isDependency ? folder.depth + 1 : 0 });
      }
      inventory.items.push({ path, kind, size: stats.size, mode: stats.mode, mtimeMs: stats.mtimeMs, installed });
      if (kind === "file") bytes += stats.size;
      if (bytes > COPY_LIMITS.bytes || inventory.items.length > COPY_LIMITS.entries) throw tooLarge();
    }
  });
  return inventory;
}

export function stopIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new RecordFault("cancelled", "The copy was stopped.");
}

function kindOf(stats: Stats): Item["kind"] | undefined {
  if (stats.isSymbolicLink()) return "link";
  if (stats.isDirectory()) return "folder";
  return stats.isFile() ? "file" : undefined;
}

function tooLarge(): RecordFault {
  const limits = `${COPY_LIMITS.bytes / 1024 ** 3} GiB or ${COPY_LIMITS.entries.toLocaleString("en-US")} files`;
  const advice = "Choose a sub-folder as the workspace, or run the job without isolation.";
  return new RecordFault("too_large", `Refused: the workspace is over ${limits}, too large to copy. ${advice}`);
}
