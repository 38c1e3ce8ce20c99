import { closeSync, constants, openSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { entryAt, isMissing, isSystemError, namesIn } from "@understudy/base";
import { CHANGE_LIMITS } from "../limits.js";
import { childOf, isTreePath, nameOf, parentOf } from "./paths.js";
import type { Content, View } from "./tree.js";
import { hashOf, type Version } from "./version.js";

/** A real folder, seen for one pass. */
export class DiskView implements View {
  readonly #isFolder = new Map([["", true]]);
  readonly #spellings = new Map<string, Map<string, string[]>>();

  /** Without `exact`, a path names whatever the disk takes it for, and no folder has to be listed. */
  constructor(
    private readonly root: string,
    private readonly exact = true,
  ) {}

  locate(path: string): string {
    return path === "" ? this.root : `${this.root}/${path}`;
  }

  stat(path: string): Stats | undefined {
    const stats = this.#statAnySpelling(path);
    return stats && this.exact && this.#spellingOf(path) !== path ? undefined : stats;
  }

  otherSpelling(path: string): string | undefined {
    const spelling = this.#statAnySpelling(path) && this.#spellingOf(path);
    return spelling === path ? undefined : spelling;
  }

  isFolder(path: string): boolean {
    const isFolder = this.#isFolder.get(path) ?? this.stat(path)?.isDirectory() ?? false;
    this.#isFolder.set(path, isFolder);
    return isFolder;
  }

  list(folder: string): string[] {
    return this.isFolder(folder) ? namesIn(this.locate(folder)) : [];
  }

  read(path: string): Content {
    return readEntry(this.locate(path), this.stat(path));
  }

  #statAnySpelling(path: string): Stats | undefined {
    if (path !== "" && !(isTreePath(path) && this.isFolder(parentOf(path)))) return undefined;
    return entryAt(this.locate(path));
  }

  /** Of an entry that exists. The folder is listed only if the name in another case is found too. */
  #spellingOf(path: string): string {
    const [folder, name] = [parentOf(path), nameOf(path)];
    const flipped = inOtherCase(name);
    if (flipped === name || !entryAt(this.locate(childOf(folder, flipped)))) return path;
    const alike = this.#spellingsIn(folder).get(foldCase(name)) ?? [];
    const isListed = alike.some((listed) => listed.normalize() === name.normalize());
    return isListed ? path : childOf(folder, alike[0] ?? name);
  }

  #spellingsIn(folder: string): Map<string, string[]> {
    const known = this.#spellings.get(folder);
    if (known) return known;
    const spellings = new Map<string, string[]>();
    for (const name of this.list(folder))
      spellings.set(foldCase(name), [...(spellings.get(foldCase(name)) ?? []), name]);
    this.#spellings.set(folder, spellings);
    return spellings;
  }
}

const foldCase = (name: string) => name.normalize().toUpperCase().toLowerCase();

function inOtherCase(name: string): string {
  const flip = (letter: string) => (letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase());
  return name.replace(/[a-z]/i.test(name) ? /[a-z]/i : /\p{Changes_When_Casemapped}/u, flip);
}

/** A file that is too large, or may not be read, is known by its size, time and inode alone. */
export function readEntry(file: string, stats: Stats | undefined): Content {
  if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return { version: null };
  const unread = unreadVersionOf(stats);
  try {
    if (stats.isSymbolicLink()) return { version: { type: "link", target: readlinkSync(file) } };
    if (stats.size > CHANGE_LIMITS.fileBytes) return { version: unread };
    const bytes = readWithoutFollowing(file);
    return { version: { type: "file", hash: hashOf(bytes), mode: modeOf(stats) }, bytes };
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return { version: isMissing(error) ? null : unread };
  }
}

export const unreadVersionOf = ({ size, mtimeMs, ino, mode }: Stats): Version => ({
  type: "unread",
  stamp: `${size} ${mtimeMs} ${ino} ${mode}`,
});

export const modeOf = (stats: Stats): number => stats.mode & 0o7777;

/** The file may have become a link or a pipe since it was looked at. */
function readWithoutFollowing(file: string): Buffer {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
