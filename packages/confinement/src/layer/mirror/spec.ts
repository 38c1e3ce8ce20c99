import type { StorageSpec } from "../storage.js";

/** How much of what git ignores is copied. Past either figure, the largest parts are lent or left out. */
export interface CopyLimits {
  bytes: number;
  entries: number;
}

export const COPY_LIMITS: CopyLimits = { bytes: 2 * 1024 ** 3, entries: 200_000 };

export interface MirrorSpec extends StorageSpec {
  copyLimits?: CopyLimits;
}
