import { type Failure, failure } from "../outcome.js";
import { isSystemError } from "./system-errors.js";

const NO_ACCESS = "Make it writable for this user, or choose another folder.";
const NO_SPACE = "The disk is full: free some space, or choose another folder.";
const NOT_A_FOLDER = "A file is in the way: move it, or choose another folder.";
const ADVICE: Record<string, string> = {
  EACCES: NO_ACCESS,
  EPERM: NO_ACCESS,
  EROFS: "The disk is read-only: choose another folder.",
  // Node's recursive `mkdirSync` gives this code for a read-only disk too.
  ENOENT: "The folder is gone, or its disk is read-only: choose another folder.",
  ENOSPC: NO_SPACE,
  EDQUOT: NO_SPACE,
  ENOTDIR: NOT_A_FOLDER,
  EEXIST: NOT_A_FOLDER,
};

/** Turns a system error into a failure. Anything else is a bug and is thrown again. */
export function ioFailure(action: string, error: unknown): Failure<"STORE_IO"> {
  if (!isSystemError(error)) throw error;
  const { code } = error;
  return failure("STORE_IO", `Could not ${action} (${code}). ${ADVICE[code] ?? "Check the disk, then try again."}`);
}
