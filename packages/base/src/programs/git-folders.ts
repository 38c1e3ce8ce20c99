import { lstatSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const hasGitEntry = (folder: string): boolean => {
  try {
    return lstatSync(join(folder, ".git"), { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
};

/** The nearest folder, this one or above, that has a `.git`. */
export function workTreeOf(folder: string): string | undefined {
  if (hasGitEntry(folder)) return folder;
  return dirname(folder) === folder ? undefined : workTreeOf(dirname(folder));
}

/** Follows the `.git` file of a linked worktree or a submodule, without the cost of starting git. */
export function gitFolderOf(workTree: string): string {
  const entry = join(workTree, ".git");
  if (!lstatSync(entry).isFile()) return entry;
  return resolve(workTree, readFileSync(entry, "utf8").slice("gitdir: ".length).trimEnd());
}
