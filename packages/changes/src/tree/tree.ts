import type { Stats } from "node:fs";
import type { Version } from "../record/version.js";

/**
 * The files that a job works on: the user's folder itself, or a draft that holds an isolated job's changes and shows
 * the folder's other files as they are. Paths are relative to the root, with `/`, and `""` is the root. No method
 * follows a link, at any part of a path.
 */
export interface Tree {
  /** The real path of the user's folder. */
  root: string;
  /** Where the server finds what stands at this path. Nothing is there if the draft has removed it. */
  locate(path: string): string;
  stat(path: string): Stats | undefined;
  /** The names in a folder. */
  list(folder: string): string[];
  read(path: string): { version: Version; bytes?: Buffer };
  /** Each file or link in which a draft differs: where it is kept, or null if it was removed. Otherwise empty. */
  patch(): ReadonlyMap<string, string | null>;
  /** Holds a draft's own files under their paths, and nothing else. */
  draftFolder?: string;
}

/** Replaces what a path holds, provided that it is still `from`. */
export interface Write {
  path: string;
  from: Version;
  /** Without a mode, a file keeps its own and a new one gets the default. */
  to: { bytes: Buffer; mode?: number } | { link: string } | null;
}
