import type { Failure } from "@understudy/base";

/**
 * Told of every change before and after it happens, so that it can be listed and undone.
 * Paths are real (links resolved), relative to the root, with `/`, and name files, never folders.
 * A failure from a `before` method stops the write or the command.
 */
export interface ChangeRecorder {
  beforeWrite(paths: readonly string[]): Promise<Failure | undefined>;
  afterWrite(paths: readonly string[]): Promise<void>;
  beforeCommand(): Promise<Failure | undefined>;
  afterCommand(): Promise<void>;
}
