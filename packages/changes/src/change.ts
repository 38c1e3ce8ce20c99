/** One file that a job changed. A rename is a deletion and a creation. */
export interface FileChange {
  /** Relative to the workspace root, with `/`. */
  path: string;
  kind: "created" | "modified" | "deleted";
  /** Changed while a command ran, which a save by the user at that moment also looks like. */
  byCommand: boolean;
  /** Matched by the project's ignore rules. */
  ignored: boolean;
  /** False when the old bytes could not be saved. */
  undoable: boolean;
}
