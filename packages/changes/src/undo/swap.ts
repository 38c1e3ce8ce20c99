import {
  chmodSync,
  lchownSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { isSystemError } from "@understudy/base";
import { ancestorsOf, childOf, Disk, parentOf } from "../disk.js";
import type { Blobs } from "../record/blobs.js";
import { hashOf, sameVersion, type Version } from "../record/version.js";

/** Replace one version of a file with another. */
export interface Swap {
  path: string;
  from: Version;
  to: Version;
}

/** Removals come first, since they may clear the place of a file or a folder. */
export const inWorkingOrder = <Item extends Swap>(swaps: readonly Item[]): Item[] => [
  ...swaps.filter(({ to }) => to === null),
  ...swaps.filter(({ to }) => to !== null),
];

/** Whether a link or a file stands for one of the path's folders, or something other than a file for the path. */
export function isBlocked(disk: Disk, path: string, leaving: ReadonlySet<string> = new Set()): boolean {
  const obstacle = ancestorsOf(path).find((folder) => disk.stat(folder)?.isDirectory() === false);
  if (obstacle !== undefined) return !leaving.has(obstacle);
  const stats = disk.stat(path);
  if (!stats || stats.isFile() || stats.isSymbolicLink()) return false;
  return !stats.isDirectory() || filesUnder(disk, path).some((file) => !leaving.has(file));
}

export const missingFolders = (disk: Disk, swaps: readonly Swap[]): string[] =>
  [...new Set(swaps.flatMap(({ path, to }) => (to ? ancestorsOf(path) : [])))].filter((path) => !disk.isFolder(path));

/** False, with nothing written, when the file is no longer `from`. Saves what it replaces. */
export function swapFile(root: string, { path, from, to }: Swap, blobs: Blobs): boolean {
  const disk = new Disk(root);
  const bytes = to?.type === "file" ? blobs.read(to.hash) : undefined;
  const now = disk.read(path);
  if (!sameVersion(now.version, from) || isBlocked(disk, path)) return false;
  if (now.bytes && from?.type === "file") blobs.save(now.bytes, from.hash);
  if (to === null) unlinkSync(disk.locate(path));
  else if (to.type === "link") replace(disk, path, (staged) => symlinkSync(to.target, staged));
  else if (to.type === "file" && bytes) {
    const owner = disk.stat(path) ?? disk.stat(parentOf(path));
    replace(disk, path, (staged) => {
      writeFileSync(staged, bytes, { flag: "wx", mode: 0o600 });
      if (owner && process.getuid?.() === 0) lchownSync(staged, owner.uid, owner.gid);
      chmodSync(staged, to.mode);
    });
  } else return false;
  return true;
}

/** An atomic-write library would follow a link at the path. The fixed name lets a repeat clear what a kill left. */
function replace(disk: Disk, path: string, create: (staged: string) => void): void {
  const staged = disk.locate(childOf(parentOf(path), `.understudy-${hashOf(Buffer.from(path)).slice(0, 16)}`));
  mkdirSync(disk.locate(parentOf(path)), { recursive: true });
  rmSync(staged, { force: true });
  try {
    create(staged);
    if (disk.stat(path)?.isDirectory()) removeEmptyTree(disk.locate(path));
    renameSync(staged, disk.locate(path));
  } finally {
    rmSync(staged, { force: true });
  }
}

function filesUnder(disk: Disk, folder: string): string[] {
  return readdirSync(disk.locate(folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(disk, childOf(folder, entry.name)) : childOf(folder, entry.name),
  );
}

function removeEmptyTree(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeEmptyTree(`${folder}/${entry.name}`);
  }
  rmdirSync(folder);
}

export function removeIfEmpty(root: string, folders: Iterable<string>): void {
  const disk = new Disk(root);
  for (const folder of [...folders].sort().reverse()) {
    try {
      if (disk.isFolder(folder)) rmdirSync(disk.locate(folder));
    } catch (error) {
      if (!isSystemError(error)) throw error;
    }
  }
}
