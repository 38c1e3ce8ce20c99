import type { Stats } from "node:fs";
import type { Version } from "./version.js";

/**
 * The files that a job works on: the user's folder itself, or a draft that holds an isolated job's changes and shows
 * the folder's other files as they are. Paths are relative to the root, with `/`, and `""` is the root. No method
 * follows a link, at any part of a path, and a path names only the entry that is spelled so, on any disk.
 */
export interface Tree {
  /** The real path of the user's folder. */
  root: string;
  /** Where the server finds what stands at this path. Nothing is there if the draft has removed it. */
  locate(path: string): string;
  stat(path: string): Stats | undefined;
  /** The names in a folder. */
  list(folder: string): string[];
  read(path: string): Content;
  /** Each file or link in which a draft differs: where it is kept, or null if it was removed. Otherwise empty. */
  patch(): ReadonlyMap<string, string | null>;
  /** The user's folders that a draft has removed. */
  removedFolders(): readonly string[];
  /** Holds a draft's own files under their paths, and nothing else. */
  draftFolder?: string;
  /** For the journal alone. */
  editor: Editor;
}

/** `bytes` come with a file that could be read. */
export interface Content {
  version: Version;
  bytes?: Buffer;
}

export type NewContent = { bytes: Buffer; mode: number } | { link: string };

/** Reads a tree for one pass. It remembers folders, so it must not outlive a write. */
export interface View extends Pick<Tree, "locate" | "stat" | "list" | "read"> {
  /** On a disk that ignores case: the entry of the same folder that holds this path's place under another spelling. */
  otherSpelling(path: string): string | undefined;
}

/** Changes a tree, one entry at a time. A method that finds something unexpected there changes nothing. */
export interface Editor {
  view(): View;
  /** Returns what the path holds afterwards, or undefined if it was not `from`. Its folder must exist. */
  swap(path: string, from: Version, to: NewContent | null): Version | undefined;
  /** Says whether it made one. `replacing` is another spelling of the folder, which is renamed if it is still there. */
  makeFolder(path: string, replacing?: string): boolean;
  setFolderMode(path: string, mode: number): void;
  /** Says whether it removed one: only an empty folder goes. */
  removeFolder(path: string): boolean;
}

/** Replaces what a path holds, provided that it is still `from`. */
export interface Write {
  path: string;
  from: Version;
  /** Without a mode, a file keeps its own and a new one gets the default. */
  to: { bytes: Buffer; mode?: number } | { link: string } | null;
}
