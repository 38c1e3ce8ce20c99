import { constants, copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { forEachPaced, ifReachable, statOf } from "@understudy/base";
import { nameOf, parentOf } from "../../project/project.js";
import { liesIn } from "./ancestors.js";
import type { Snapshot } from "./snapshot.js";
import { isFile, isFolder, modeOf, type Stamp, sizeOf, timeOf } from "./stamp.js";
import type { Tree } from "./tree.js";

/** Below both, starting `cp` costs more than it saves. */
const WORTH_A_PROCESS = { entries: 200, bytes: 16 * 1024 ** 2 };
/** Node cannot clone on macOS. On Linux, root must not keep the owners: a confined command could not write. */
const CP_OPTIONS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["-cRp"],
  linux: ["-R", "--reflink=auto", "--preserve=mode,timestamps"],
};

/** Whether a copy of this file in that folder would share its blocks. */
export function canClone(file: string, folder: string): boolean {
  // The startup disk is APFS. No trial can tell, since `cp -c` copies where it cannot clone.
  if (process.platform === "darwin") return !file.startsWith("/Volumes/") && statOf(file)?.dev === statOf(folder)?.dev;
  const trial = join(folder, "clone-trial");
  const isCloned = ifReachable(() => {
    copyFileSync(file, trial, constants.COPYFILE_FICLONE_FORCE);
    return true;
  });
  rmSync(trial, { force: true });
  return isCloned === true;
}

export interface CloneSpec {
  top: string;
  project: Snapshot;
  tree: Tree;
  /** Whether the mirror is to hold a copy of the project's own entry there. */
  isCopied(path: string): boolean;
  signal?: AbortSignal;
}

const isBytecode = (path: string) => [path, parentOf(path)].some((each) => nameOf(each) === "__pycache__");

/**
 * Has `cp` make the large files and whole folders among these sorted paths, and gives the files that arrived as they
 * should. Whatever it fails at is left to be copied one by one.
 */
export async function cloneInBulk(paths: readonly string[], spec: CloneSpec): Promise<Set<string>> {
  const { top, project, tree, isCopied, signal } = spec;
  const options = CP_OPTIONS[process.platform];
  const [roots, cloned] = [new Set<string>(), new Set<string>()];

  function isWorthCloning(path: string): boolean {
    const stamp = project.get(path);
    if (!stamp || (!isFolder(stamp) && sizeOf(stamp) < WORTH_A_PROCESS.bytes)) return false;
    if (tree.snapshot.get(path) || liesIn(path, roots) || !isCopied(path)) return false;
    const inner = project.below(path);
    if (isFolder(stamp) && inner.length < WORTH_A_PROCESS.entries) return false;
    return inner.every((each) => isCopied(each) || isBytecode(each));
  }

  function adopt(path: string): void {
    const [wanted, found] = [isCopied(path) ? project.get(path) : undefined, tree.snapshot.get(path)];
    if (wanted && isFolder(wanted) && isFolder(found)) tree.makeFolder(path, modeOf(wanted));
    else if (wanted && found && isSameFile(wanted, found)) cloned.add(path);
    else tree.remove(path);
  }

  await forEachPaced(paths, (path) => {
    if (isWorthCloning(path)) roots.add(path);
  });
  if (!options || roots.size === 0) return cloned;
  const { execa } = await import("execa");
  for (const root of roots) {
    signal?.throwIfAborted();
    tree.makeRoomFor(root);
    await execa("/bin/cp", [...options, `${top}/${root}`, tree.locate(root)], {
      extendEnv: false,
      env: {},
      stdio: "ignore",
      reject: false,
      cancelSignal: signal,
    });
    tree.noteAll(root);
    await forEachPaced([root, ...tree.snapshot.below(root)], adopt);
  }
  return cloned;
}

const isSameFile = (a: Stamp, b: Stamp): boolean =>
  isFile(a) && isFile(b) && [modeOf, sizeOf, timeOf].every((partOf) => partOf(a) === partOf(b));
