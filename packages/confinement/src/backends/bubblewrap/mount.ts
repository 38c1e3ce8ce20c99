/** One step in building the sandbox's file system. */
export interface Mount {
  /** The path inside the sandbox. */
  at: string;
  args: string[];
}
