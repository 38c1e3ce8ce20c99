import {
  closeSync,
  constants,
  copyFileSync,
  lutimesSync,
  openSync,
  readlinkSync,
  readSync,
  symlinkSync,
} from "node:fs";
import { entryAt, ifReachable } from "@understudy/base";

const CHUNK_BYTES = 1 << 20;

/** Copies a file, or a link as a link. */
export function copyWithTime(source: string, copy: string, timeMs: number): void {
  if (entryAt(source)?.isSymbolicLink()) symlinkSync(readlinkSync(source, "buffer"), copy);
  else copyFileSync(source, copy, constants.COPYFILE_FICLONE);
  lutimesSync(copy, timeMs / 1000, timeMs / 1000);
}

/** Whether two files have the same mode and bytes, or two links the same target. */
export function areAlike(one: string, other: string): boolean {
  const [a, b] = [entryAt(one), entryAt(other)];
  if (!a || !b || a.mode !== b.mode || a.size !== b.size) return false;
  const compare = () =>
    a.isSymbolicLink() ? readlinkSync(one) === readlinkSync(other) : a.isFile() && haveSameBytes(one, other, a.size);
  return ifReachable(compare) ?? false;
}

function haveSameBytes(one: string, other: string, size: number): boolean {
  const opened: number[] = [];
  try {
    for (const path of [one, other]) opened.push(openSync(path, constants.O_NOFOLLOW | constants.O_NONBLOCK));
    for (let at = 0; at < size; at += CHUNK_BYTES) {
      const [a, b] = opened.map((descriptor) => {
        const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - at));
        return chunk.subarray(0, readSync(descriptor, chunk, 0, chunk.length, at));
      });
      if (!a || !b?.equals(a)) return false;
    }
    return true;
  } finally {
    for (const descriptor of opened) closeSync(descriptor);
  }
}
