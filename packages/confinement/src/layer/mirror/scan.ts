import { createHash } from "node:crypto";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { ifReachable } from "@understudy/base";

const CHUNK_BYTES = 256 * 1024;

/** Hands over a file piece by piece, until `receive` returns true. The pieces share one buffer. */
function readInPieces(file: string, receive: (piece: Buffer) => unknown): void {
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

export function holdsText(file: string, text: string): boolean {
  const wanted = Buffer.from(text);
  let tail = Buffer.alloc(0);
  let isFound = false;
  readInPieces(file, (piece) => {
    isFound = piece.includes(wanted) || Buffer.concat([tail, piece.subarray(0, wanted.length)]).includes(wanted);
    tail = Buffer.from(piece.subarray(-wanted.length));
    return isFound;
  });
  return isFound;
}
