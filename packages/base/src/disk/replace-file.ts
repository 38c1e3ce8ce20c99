import { randomUUID } from "node:crypto";
import { chmodSync, lchownSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "./system-errors.js";

export interface ReplaceOptions {
  /** Exact, whatever the umask. Default: 600. */
  mode?: number | undefined;
  owner?: { uid: number; gid: number } | undefined;
  /** Where the content waits for the rename. Name it if you must find it again after a kill. */
  staged?: string;
  /** Asked just before the rename. False leaves the path as it is. */
  proceed?: () => boolean;
}

/** Replaces a file or a link, whole or not at all, and says whether it did. Throws what the disk refuses. */
export function replaceFile(
  path: string,
  content: string | Buffer | { link: string },
  options: ReplaceOptions = {},
): boolean {
  const { mode = 0o600, owner, staged = join(dirname(path), `.tmp-${randomUUID()}`), proceed } = options;
  const isLink = typeof content === "object" && "link" in content;
  try {
    if (isLink) symlinkSync(content.link, staged);
    else writeFileSync(staged, content, { flag: "wx", mode: 0o600 });
    if (owner) setOwner(staged, owner);
    if (!isLink) setMode(staged, mode);
    if (proceed?.() === false) return false;
    renameSync(staged, path);
    return true;
  } finally {
    rmSync(staged, { force: true });
  }
}

/** Only root may give a file away, but its owner may still keep its group. */
export function setOwner(path: string, { uid, gid }: { uid: number; gid: number }): void {
  if (!ifPermitted(() => lchownSync(path, uid, gid))) ifPermitted(() => lchownSync(path, -1, gid));
}

export function setMode(path: string, mode: number): void {
  ifPermitted(() => chmodSync(path, mode));
}

/** Some disks, FAT and network shares among them, hold neither owners nor modes. */
function ifPermitted(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (error) {
    if (["EPERM", "EINVAL", "ENOTSUP", "ENOSYS"].includes(errorCode(error) ?? "")) return false;
    throw error;
  }
}
