import { closeSync, constants, lstatSync, openSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { isSystemError } from "@understudy/base";
import { CHANGE_LIMITS } from "./limits.js";
import { RecordFault } from "./record/log.js";
import { hashOf, type Version } from "./record/version.js";

export interface Content {
  version: Version;
  bytes?: Buffer;
}

/** `""` for an entry of the root. */
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const childOf = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`);

/** Nearest first, without the root. */
export function ancestorsOf(path: string): string[] {
  const parent = parentOf(path);
  return parent === "" ? [] : [parent, ...ancestorsOf(parent)];
}

/** Looks at a workspace without ever following a link. It remembers folders, so use one for one pass. */
export class Disk {
  readonly #isFolder = new Map([["", true]]);

  constructor(readonly root: string) {}

  locate(path: string): string {
    return `${this.root}/${path}`;
  }

  stat(path: string): Stats | undefined {
    if (!this.isFolder(parentOf(path))) return undefined;
    try {
      return lstatSync(this.locate(path), { throwIfNoEntry: false });
    } catch (error) {
      if (isSystemError(error)) return undefined;
      throw error;
    }
  }

  isFolder(path: string): boolean {
    const isFolder = this.#isFolder.get(path) ?? this.stat(path)?.isDirectory() ?? false;
    this.#isFolder.set(path, isFolder);
    return isFolder;
  }

  /** A file over `maxBytes`, or one that may not be read, is known by its size, time and inode alone. */
  read(path: string, maxBytes: number = CHANGE_LIMITS.fileBytes, stats = this.stat(path)): Content {
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return { version: null };
    const unread: Version = { type: "unread", stamp: `${stats.size} ${stats.mtimeMs} ${stats.ino} ${stats.mode}` };
    try {
      if (stats.isSymbolicLink()) return { version: { type: "link", target: readlinkSync(this.locate(path)) } };
      if (stats.size > maxBytes) return { version: unread };
      const bytes = readWithoutFollowing(this.locate(path));
      return { version: { type: "file", hash: hashOf(bytes), mode: stats.mode & 0o7777 }, bytes };
    } catch (error) {
      if (!isSystemError(error)) throw error;
      return { version: error.code === "ENOENT" ? null : unread };
    }
  }
}

/** Without its root, a workspace would look as if every file had been deleted. */
export function openDisk(root: string): Disk {
  const disk = new Disk(root);
  if (disk.stat("")?.isDirectory()) return disk;
  throw new RecordFault("workspace_missing", `The workspace ${root} is gone. Put it back, or start a new job.`);
}

/** The file may have become a link or a pipe since it was looked at. */
function readWithoutFollowing(file: string): Buffer {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** As `maxBytes`: not even an empty file is read. */
export const NEVER_READ = -1;
