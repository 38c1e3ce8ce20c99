import { mkdirSync, renameSync, rmdirSync, type Stats, unlinkSync } from "node:fs";
import { entryAt, ifReachable, replaceFile, setMode, setOwner } from "@understudy/base";
import { Fault } from "../fault.js";
import { DiskView, modeOf, readEntry } from "./disk-view.js";
import { childOf, parentOf } from "./paths.js";
import type { Editor, NewContent, Tree } from "./tree.js";
import { hashOf, sameVersion, type Version, versionOf } from "./version.js";

/** The user's folder. `root` is a real path. */
export const openTree = (root: string): Tree => treeOver(root, new FolderEditor(root), () => new Map());

/** Without its root, a workspace would look as if every file had been deleted. */
export function requireRoot(tree: Tree): void {
  if (tree.stat("")?.isDirectory()) return;
  throw new Fault("workspace_missing", `The workspace ${tree.root} is gone. Put it back, or start a new job.`);
}

export function treeOver(root: string, editor: Editor, patch: Tree["patch"]): Tree {
  return {
    root,
    editor,
    patch,
    removedFolders: () => [],
    locate: (path) => editor.view().locate(path),
    stat: (path) => editor.view().stat(path),
    list: (folder) => editor.view().list(folder),
    read: (path) => editor.view().read(path),
  };
}

export class FolderEditor implements Editor {
  constructor(private readonly root: string) {}

  view(): DiskView {
    return new DiskView(this.root);
  }

  swap(path: string, from: Version, to: NewContent | null): Version | undefined {
    const disk = this.#look();
    const [file, old] = [disk.locate(path), disk.stat(path)];
    const isExpected = from === null ? !old : sameVersion(readEntry(file, old).version, from);
    if (!isExpected || !disk.isFolder(parentOf(path))) return undefined;
    const proceed = () => stampOf(entryAt(file)) === stampOf(old);
    if (to === null) {
      if (!proceed()) return undefined;
      unlinkSync(file);
      return null;
    }
    this.clearStaged(path);
    const options = { owner: old ?? this.#ownerOfNew(path), staged: disk.locate(stagedFor(path)), proceed };
    if ("link" in to) return replaceFile(file, to, options) ? versionOf(to) : undefined;
    if (!replaceFile(file, to.bytes, { ...options, mode: to.mode })) return undefined;
    // Not every disk keeps the mode that it is given.
    const written = entryAt(file);
    return versionOf({ ...to, mode: written ? modeOf(written) : to.mode });
  }

  makeFolder(path: string, replacing?: string): boolean {
    const disk = this.#look();
    if (replacing !== undefined && disk.isFolder(replacing) && disk.isFolder(path)) {
      // Linux takes a rename to another spelling of the same name for nothing to do.
      renameSync(disk.locate(replacing), disk.locate(stagedFor(path)));
      renameSync(disk.locate(stagedFor(path)), disk.locate(path));
      return true;
    }
    if (disk.stat(path) || !disk.isFolder(parentOf(path))) return false;
    mkdirSync(disk.locate(path));
    const owner = this.#ownerOfNew(path);
    if (owner) setOwner(disk.locate(path), owner);
    return true;
  }

  setFolderMode(path: string, mode: number): void {
    const disk = this.#look();
    if (disk.isFolder(path)) setMode(disk.locate(path), mode);
  }

  removeFolder(path: string): boolean {
    const disk = this.#look();
    if (!disk.isFolder(path)) return false;
    ifReachable(() => rmdirSync(disk.locate(path)));
    return !entryAt(disk.locate(path));
  }

  /** Clears what a kill left on its way to `path`. A folder there is the user's own, halfway through a rename. */
  clearStaged(path: string): void {
    const disk = this.#look();
    const staged = disk.stat(stagedFor(path));
    if (staged?.isDirectory()) renameSync(disk.locate(stagedFor(path)), disk.locate(path));
    else if (staged) unlinkSync(disk.locate(stagedFor(path)));
  }

  /** What root creates in a user's folder must be that user's. */
  #ownerOfNew(path: string): Stats | undefined {
    return process.getuid?.() === 0 ? this.#look().stat(parentOf(path)) : undefined;
  }

  #look(): DiskView {
    return new DiskView(this.root, false);
  }
}

/** A fixed name, so that the journal's intent is enough to find it. */
const stagedFor = (path: string) => childOf(parentOf(path), `.understudy-${hashOf(Buffer.from(path)).slice(0, 16)}`);

const stampOf = (stats: Stats | undefined) => stats && `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
