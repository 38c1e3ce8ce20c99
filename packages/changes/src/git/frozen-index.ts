import { chmodSync, constants, copyFileSync, readdirSync, statSync, utimesSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fieldsOf, type Git, runGit } from "@understudy/base";
import { createShadow, throughShadow } from "./shadow.js";

/** A private copy of a repository's index, which the user's later commits and checkouts leave as it is. */
export interface FrozenIndex {
  folder: string;
  workTree: string;
  objects: string;
}

/** What the index knew of a file that no longer looks the same. */
export interface StaleEntry {
  id: string;
  mode: number;
}

const MAX_NAMED_PATHS = 50;

export async function freezeIndex(git: Git, folder: string): Promise<FrozenIndex | undefined> {
  const asked = ["--show-toplevel", "--git-path", "index", "--git-path", "objects", "--show-object-format"];
  const answer = await runGit(git, ["rev-parse", ...asked]);
  const [workTree, index, objects, format] = answer?.toString().split("\n") ?? [];
  if (!workTree || !index || !objects) return undefined;
  createShadow(folder, format);
  const gitFolder = dirname(resolve(git.cwd, index));
  for (const name of readdirSync(gitFolder).filter((name) => /^(?:index$|sharedindex\.)/.test(name))) {
    const { mtime } = statSync(join(gitFolder, name));
    copyFileSync(join(gitFolder, name), join(folder, name), constants.COPYFILE_FICLONE);
    chmodSync(join(folder, name), 0o600);
    // Git distrusts the entries that are as new as the index file.
    utimesSync(join(folder, name), mtime, mtime);
  }
  return { folder, workTree, objects: resolve(git.cwd, objects) };
}

export function throughFrozen(git: Git, { folder, workTree, objects }: FrozenIndex): Git {
  const shadow = throughShadow(git, folder, workTree);
  return { ...shadow, env: { ...shadow.env, GIT_OBJECT_DIRECTORY: objects } };
}

/** Takes a git from `throughFrozen`, the only kind that may compare content. */
export async function listStale(frozen: Git): Promise<Map<string, StaleEntry> | undefined> {
  const output = await runGit(frozen, ["diff-files", "-z", "--raw", "--relative", "--ignore-submodules=all"]);
  if (!output) return undefined;
  const fields = fieldsOf(output);
  const stale = new Map<string, StaleEntry>();
  for (let at = 0; at < fields.length; at += 2) {
    const [mode = "", , id = ""] = fields[at]?.slice(1).split(" ") ?? [];
    stale.set(fields[at + 1] ?? "", { id, mode: Number.parseInt(mode, 8) });
  }
  return stale;
}

/** The size that each file had on disk when git last found it clean. */
export async function sizesOnDisk(frozen: Git, paths: readonly string[]): Promise<Map<string, number>> {
  // Git compares every named path with every entry, so listing all is quicker than naming many.
  const named = paths.length > MAX_NAMED_PATHS ? [] : paths.map((path) => `:(literal)${path}`);
  const output = (await runGit(frozen, ["ls-files", "-z", "--debug", "--", ...named]))?.toString() ?? "";
  const wanted = new Set(paths);
  const sizes = new Map<string, number>();
  for (const [, path = "", size] of output.matchAll(/([^\0]+)\0(?:.*\n){4} {2}size: (\d+).*\n/gy)) {
    if (wanted.has(path)) sizes.set(path, Number(size));
  }
  return sizes;
}
