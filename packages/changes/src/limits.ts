const MIB = 1024 * 1024;

export const CHANGE_LIMITS = {
  /** A larger file is never read: a tool may not change it, and a command's change to it cannot be undone. */
  fileBytes: 128 * MIB,
  /** Saved ahead of a command: dirty and untracked files, or every file where there is no git. */
  savedFileBytes: 32 * MIB,
  savedBytes: 512 * MIB,
  /** Ignored files have their own allowance, so that they cannot crowd out the project's. */
  ignoredFileBytes: 16 * MIB,
  ignoredBytes: 64 * MIB,
  /** Ignored files are watched from the top down, up to this many, in folders with no more entries than this. */
  ignoredFiles: 2_000,
  ignoredFolderEntries: 200,
  /** A command that creates more ignored files than this is building, and they are not listed. */
  createdIgnoredFiles: 20,
  /** What one command wrote is kept up to here, for the diff and for applying it. */
  writtenBytes: 512 * MIB,
  /** A larger file counts as binary in diffs and merges. */
  textBytes: 16 * MIB,
} as const;
