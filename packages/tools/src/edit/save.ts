import { randomUUID } from "node:crypto";
import { accessSync, constants, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Failure, failure } from "@understudy/base";
import writeFileAtomic from "write-file-atomic";
import type { Files } from "../workspace/files.js";
import { locate, type Place, statEntry } from "../workspace/locate.js";
import { pathChanged } from "../workspace/open-file.js";
import { recordChange } from "../workspace/record-change.js";
import { type Snapshot, takeSnapshot } from "../workspace/snapshot.js";

const MAX_STAGED_NAME_BYTES = 240;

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
  return recordChange(files, [place.path], () => {
    const overtaken = recheck(files, place, previous);
    if (overtaken) return overtaken;
    mkdirSync(dirname(place.absolute), { recursive: true });
    replaceFile(place.absolute, bytes, previous?.stats);
    return undefined;
  });
}

function replaceFile(path: string, bytes: Buffer, old: Snapshot["stats"] | undefined): void {
  // The library stages under a longer name, for which a name near the limit has no room.
  const target = Buffer.byteLength(basename(path)) > MAX_STAGED_NAME_BYTES ? join(dirname(path), randomUUID()) : path;
  writeFileAtomic.sync(target, "", {
    ...(old && process.getuid && { mode: old.mode, chown: { uid: old.uid, gid: old.gid } }),
    // It also ignores a short write, so on a full disk it would install half a file.
    tmpfileCreated: (temporary) => writeFileSync(temporary, bytes),
  });
  if (target === path) return;
  try {
    renameSync(target, path);
  } finally {
    rmSync(target, { force: true });
  }
}

/** The recorder may have taken a while, and the user works in the same folder. */
function recheck(files: Files, place: Place, previous: Snapshot | undefined): Failure | undefined {
  const again = locate(files, place.path, "judgeWrite");
  if (!again.ok) return again;
  if (again.absolute !== place.absolute) return pathChanged(place.path);
  if (!previous) return statEntry(place.absolute) && staleFile(place.path);
  const now = takeSnapshot(files, place, "judgeWrite");
  if (!now.ok) return now;
  return now.version === previous.version ? undefined : staleFile(place.path);
}
