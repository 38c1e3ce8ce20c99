import { mkdirSync, rmdirSync, unlinkSync } from "node:fs";
import { rmdir } from "node:fs/promises";
import { join } from "node:path";
import { birthOf, entryAt, foldersBetween, ifReachable } from "@understudy/base";
import type { Boundary } from "../confinement.js";

/** Folders that a running host reloads at once, so that moving one away after the command would be too late. */
const WATCHED_FOLDERS = [".claude", ".codex", ".cursor", ".vscode"];

export interface Placeholders {
  /** Empty folders, made to be mounted read-only. Git does not show empty folders. */
  folders: string[];
  /** Those that were never removed. Removing one on the host also lifts its mount. */
  intact(): string[];
  remove(): Promise<void>;
}

export function makePlaceholders({ root, reservedNames, origin }: Boundary): Placeholders {
  const folders = WATCHED_FOLDERS.filter((name) => reservedNames.includes(name))
    .map((name) => join(root, name))
    .filter((path) => !entryAt(path) && ifReachable(() => mkdirSync(path, { recursive: true })));
  // In a private copy, bubblewrap itself makes the mount points for what it takes from the original.
  const taken = origin ? [".git", ...origin.borrowed].map((name) => join(root, name)) : [];
  const mountPoints = [...taken, ...foldersBetween([root], taken)].filter((path) => !entryAt(path));
  const births = folders.map(birthOf);
  return {
    folders,
    intact: () => folders.filter((path, index) => birthOf(path) === births[index]),
    async remove() {
      for (const path of mountPoints.sort((a, b) => b.length - a.length)) {
        const stats = entryAt(path);
        ifReachable(() => (stats?.isFile() && stats.size === 0 ? unlinkSync(path) : rmdirSync(path)));
      }
      // Each may wait for the disk. One that the user has filled meanwhile stays.
      await Promise.allSettled(folders.map((path) => rmdir(path)));
    },
  };
}
