/** The workspace as it is now. Paths are relative to it, and leave out what git ignores. */
export interface Tree {
  list(): Promise<readonly string[]>;
  /** Whether there is a file or folder at this path, ignored or not. */
  has(path: string): Promise<boolean>;
  /** Undefined for what is missing, refused, binary or huge. */
  read(path: string): Promise<string | undefined>;
  /** Some of the files that hold this text. */
  filesContaining(text: string): Promise<readonly string[]>;
}

/** A file that the work changed. A version is absent where the file did not exist. */
export interface ChangedFile {
  path: string;
  before?: Uint8Array | undefined;
  after?: Uint8Array | undefined;
}
