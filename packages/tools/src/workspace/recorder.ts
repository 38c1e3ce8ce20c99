import type { Failure } from "@understudy/base";

/**
 * Told of every change before and after it happens, whether a file tool or a command made it.
 * Paths are real (links resolved), relative to the root, with `/`, and name files, never folders.
 */
export interface ChangeRecorder {
  /** A failure stops the write. */
  beforeWrite(paths: readonly string[]): Promise<Failure | undefined>;
  afterWrite(paths: readonly string[]): Promise<void>;
}
