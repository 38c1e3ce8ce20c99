import { closeSync, openSync, readSync } from "node:fs";
import { entryAt, ifReachable } from "@understudy/base";
import { nameOf, parentOf } from "../project/project.js";

/** Where a `.pyc` holds its source's time, in seconds (PEP 552). Pytest's have the same header. */
const SOURCE_TIME_OFFSET = 8;

/**
 * Python trusts bytecode whose source has the same size and the same second. So if the source is no older than the
 * command that compiled it, a quick edit could go unseen.
 */
export function isRacyBytecode(path: string, file: string, commandStartMs: number): boolean {
  if (!path.endsWith(".pyc") || nameOf(parentOf(path)) !== "__pycache__" || !entryAt(file)?.isFile()) return false;
  const sourceSeconds = ifReachable(() => {
    const [descriptor, time] = [openSync(file, "r"), Buffer.alloc(4)];
    try {
      readSync(descriptor, time, 0, time.length, SOURCE_TIME_OFFSET);
      return time.readUInt32LE();
    } finally {
      closeSync(descriptor);
    }
  });
  return sourceSeconds === undefined || sourceSeconds >= Math.floor(commandStartMs / 1000);
}
