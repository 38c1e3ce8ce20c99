import { createHash } from "node:crypto";
import { closeSync, constants, openSync, readSync, type Stats } from "node:fs";
import { ifReachable } from "@understudy/base";

/** Differs once an entry has changed. A folder's leaves out what it holds. Text, because there are very many. */
export type Stamp = string;

/** For a folder that has no original. */
export const PLAIN_FOLDER: Stamp = `d ${0o40755} 0 0`;

const CHUNK_BYTES = 256 * 1024;

export function stampOf(stats: Stats): Stamp {
  if (stats.isDirectory()) return `d ${stats.mode} 0 ${stats.ino}`;
  const kind = stats.isFile() ? "f" : stats.isSymbolicLink() ? "l" : "?";
  return `${kind} ${stats.mode} ${stats.size} ${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

export const isFolder = (stamp: Stamp | undefined): boolean => stamp?.[0] === "d";
export const isFile = (stamp: Stamp | undefined): boolean => stamp?.[0] === "f";
export const isLink = (stamp: Stamp | undefined): boolean => stamp?.[0] === "l";
export const modeOf = (stamp: Stamp): number => Number(stamp.split(" ", 2)[1]) & 0o777;
export const sizeOf = (stamp: Stamp): number => Number(stamp.split(" ", 3)[2]);
export const timeOf = (stamp: Stamp): number => Number(stamp.split(" ", 5)[4] ?? 0);

/** Hands over a file piece by piece, until `receive` returns true. The pieces share one buffer. */
export function readInPieces(file: string, receive: (piece: Buffer) => unknown): void {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
      if (receive(buffer.subarray(0, length)) === true) return;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined when the file cannot be read. */
export const digestOf = (file: string): string | undefined =>
  ifReachable(() => {
    const hash = createHash("sha256");
    readInPieces(file, (piece) => hash.update(piece));
    return hash.digest("base64");
  });
