import { accessSync, constants } from "node:fs";
import { type Failure, failure } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import { foldersOf } from "../workspace/folders.js";
import type { Place } from "../workspace/locate.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { writeChanges } from "../workspace/write-changes.js";

export const staleFile = (path: string): Failure =>
  failure("stale_read", `Refused: ${path} has changed since you read it. Read it again first.`);

export const tooLarge = ({ maxWriteBytes }: Files, path: string): Failure =>
  failure(
    "too_large",
    `Refused: ${path} is or would be over ${maxWriteBytes} bytes (tools.max_write_bytes). Use smaller files, or report it.`,
  );

/** Replaces the file atomically, provided that it is still as in `previous` (or still absent). */
export async function save(files: Files, place: Place, bytes: Buffer, previous?: Snapshot) {
  if (bytes.length > files.maxWriteBytes) return tooLarge(files, place.path);
  if (previous) {
    // A rename would replace a file that its owner has locked against writing.
    if ((previous.stats.mode & 0o222) === 0) {
      return failure("read_only_file", `Refused: ${place.path} is marked read-only. Leave it, or report it.`);
    }
    accessSync(place.absolute, constants.W_OK);
  }
  const { path } = place;
  const now = files.tree.read(path);
  if (now.bytes ? !previous?.bytes?.equals(now.bytes) : previous || now.version) return staleFile(path);
  const written = await writeChanges(files, [{ path, from: now.version, to: { bytes } }], { by: "tool" });
  if (!written.ok) return written;
  if (written.conflicts.length === 0) return undefined;
  const isUnderFile = [...foldersOf([path])].some((folder) => files.tree.stat(folder)?.isFile());
  return isUnderFile ? failure("not_a_folder", `A file stands where ${path} needs a folder.`) : staleFile(path);
}
