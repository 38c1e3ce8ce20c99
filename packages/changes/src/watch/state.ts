import type { Git } from "@understudy/base";
import type { PathPolicy } from "@understudy/policy";
import type { FrozenIndex } from "../git/index.js";
import type { Version } from "../record/version.js";

/** The workspace under watch, and where to keep what is needed only while the job runs. */
export interface Site {
  root: string;
  /** Whose git says what is tracked and ignored: the root itself, or the tree that it is a copy of. */
  origin: string;
  scratch: string;
  paths: PathPolicy;
  git: Git | undefined;
}

export interface WatchedFile {
  stamp: string | undefined;
  version: Version;
  ignored: boolean;
  size: number;
  /** Where the bytes are: an offset in the pack, or a git object that was checked against them. */
  source?: number | string;
}

export interface WatchedFolder {
  stamp: string | undefined;
  ignored: boolean;
  /** Too full or unreadable: what is in it is unknown, so nothing there may ever be taken for new. */
  closed?: boolean;
}

export interface Repository {
  /** Relative to the root; `""` for the one that holds the root. */
  folder: string;
  /** Vouches for the tracked files that are not watched one by one. */
  frozen?: FrozenIndex;
  /** The folder is in no repository, and only its `.gitignore` files count. */
  plain?: boolean;
}

/** All that is known of the tree as of the last scan. */
export interface TreeState {
  files: Map<string, WatchedFile>;
  folders: Map<string, WatchedFolder>;
  /** Build output, dependencies and git's own folders: known to exist, and not watched. */
  passedOver: Set<string>;
  repositories: Repository[];
  saved: { bytes: number; ignoredBytes: number; ignoredFiles: number };
}

export interface StoredTreeState extends Pick<TreeState, "repositories" | "saved"> {
  files: [string, WatchedFile][];
  folders: [string, WatchedFolder][];
  passedOver: string[];
}

export const storeState = (state: TreeState): StoredTreeState => ({
  ...state,
  files: [...state.files],
  folders: [...state.folders],
  passedOver: [...state.passedOver],
});

export const loadState = (stored?: StoredTreeState): TreeState => ({
  files: new Map(stored?.files),
  folders: new Map(stored?.folders),
  passedOver: new Set(stored?.passedOver),
  repositories: stored?.repositories ?? [],
  saved: stored?.saved ?? { bytes: 0, ignoredBytes: 0, ignoredFiles: 0 },
});
