import type { Outcome } from "@understudy/base";
import type { Denial } from "../backends/denial.js";

/**
 * Files to show in place of the project's own. A key is a path from the project's top, with `/`. A value is the
 * absolute path of a file or link to show there, or null for nothing.
 */
export type Patch = ReadonlyMap<string, string | null>;

export interface LayerCommand {
  /** The first word is looked up as an activated shell in `cwd` would. */
  argv: readonly string[];
  /** A real path in the project, as the user knows it. */
  cwd: string;
  /** Added to the variables that every command receives. */
  env?: Readonly<Record<string, string>>;
  patch?: Patch;
  /** Folders that go with the patch, unless something is left in them. */
  removedFolders?: readonly string[];
  /** Checks keep a build cache of their own, so that no other command can plant a result in it. */
  isCheck?: boolean;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Receives both streams in order. Paths in it are the project's own, never a mirror's. */
  onOutput(text: string): void;
}

/** A file or link that one command created, changed or removed. */
export interface LayerChange {
  /** From the project's top, with `/`. */
  path: string;
  /** Where the server can read it until the layer's next command, following no link. Null when it was removed. */
  file: string | null;
}

export interface LayerRun {
  /** Null when the command was stopped. */
  exitCode: number | null;
  stopped?: "timeout" | "cancelled";
  /** Of a command that failed: what the sandbox denied or hid, where there is evidence. */
  denials: Denial[];
  /** Why the outcome may be that of the original and not of the layer. */
  doubt?: string;
  /** Leaves out installed packages and version-control data. A removed folder is listed as its files. */
  changes: LayerChange[];
  /** Every folder that the command removed, from the project's top. */
  removedFolders: string[];
  /** Whether someone has written, removed or replaced this path in the project since the command started. */
  wasOvertaken(path: string): boolean;
}

/** A folder for temporary files, outside the project. */
export interface Scratch {
  /** Where the server finds it. */
  folder: string;
  /** Where commands find it. */
  shownAt: string;
}

/**
 * What commands have left on top of the project. A command sees the project as it is when it starts, then the
 * patch, then the leftovers of this layer's ancestors and its own. A leftover lapses once the file beneath it, in the
 * project or the patch, changes.
 */
export interface Layer {
  /** Like the commands' home folder, it is this layer's alone. Asking for it creates it. */
  scratch(): Outcome<Scratch>;
  run(command: LayerCommand): Promise<Outcome<LayerRun>>;
  /** Drops the leftovers at these paths, so that the project and the patch show through again. */
  forget(paths: readonly string[]): Promise<void>;
  /** A layer that starts with this one's leftovers. This one then runs no more commands. */
  branch(): Layer;
  close(): Promise<void>;
}

/** The layers of one job. Nothing is made until a command needs it, and one command runs at a time. */
export interface Layers {
  /** The workspace, or the repository or multi-package project around it. */
  top: string;
  /** Starts without leftovers. */
  first: Layer;
  /** Known once a command has run. */
  kind(): "overlay" | "mirror" | undefined;
  /** Ends the running command and removes every layer. */
  close(): Promise<void>;
}
