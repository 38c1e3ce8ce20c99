const MIB = 1024 * 1024;

export const CHANGE_LIMITS = {
  /** A larger file is never read or written, since the change could not be undone. */
  fileBytes: 128 * MIB,
  /** A larger file counts as binary in diffs and merges. */
  textBytes: 16 * MIB,
} as const;
