import { lstatSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ancestorsOf, entryAt } from "../disk/host-paths.js";

/** The nearest folder, this one or above, that has a `.git`. */
export function workTreeOf(folder: string): string | undefined {
  return [folder, ...ancestorsOf(folder)].find((each) => entryAt(join(each, ".git")));
}

/** Follows the `.git` file of a linked worktree or a submodule, without the cost of starting git. */
export function gitFolderOf(workTree: string): string {
  const entry = join(workTree, ".git");
  if (!lstatSync(entry).isFile()) return entry;
  return resolve(workTree, readFileSync(entry, "utf8").slice("gitdir: ".length).trimEnd());
}
