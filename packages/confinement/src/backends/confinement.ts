import type { Outcome } from "@understudy/base";
import type { Scratch } from "../layer/scratch.js";
import type { Denial } from "./denial.js";

export type { Environment } from "@understudy/base";

export type ConfinementName = "bubblewrap" | "landstrip" | "none";

export interface Entry {
  path: string;
  isFolder: boolean;
}

/** Says that a workspace is a private copy of `root`, whose `borrowed` folders it lacks. */
export interface Origin {
  root: string;
  borrowed: readonly string[];
}

/** What one command may touch. Paths are absolute and name things on the host. Whatever is not listed is closed. */
export interface Boundary {
  root: string;
  scratch: Scratch;
  readable: string[];
  writable: string[];
  /** Installed packages and download caches: tools may keep caches there, and cannot change the packages. */
  packages: string[];
  /** Inside the root or another writable folder, yet not writable. */
  readOnly: string[];
  hidden: Entry[];
  /** Where the project's repository keeps its objects and settings. */
  gitFolder?: string;
  /** Git settings that hold credentials, each with a copy that holds none. */
  cleanCopies: { path: string; copy: string }[];
  /** Names that may not be created anywhere in the root. */
  reservedNames: string[];
  network: "closed" | "loopback" | "open";
  /** Set only for a back end that `mountsAtOrigin`. */
  origin?: Origin;
}

export interface Command {
  /** The first word is an absolute path. */
  argv: readonly string[];
  cwd: string;
  env: Record<string, string>;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Receives both streams, in the order they were written. */
  onOutput(text: string): void;
}

export interface Ending {
  exitCode: number | null;
  stopped?: "timeout" | "cancelled";
}

export interface ConfinedEnding extends Ending {
  /** Those that the back end saw itself. */
  denials: Denial[];
  /** Paths that the command had no way to create: whatever is there now is the user's. */
  sealed: string[];
}

export interface Confinement {
  name: ConfinementName;
  warnings: string[];
  /** Whether it can show a private copy at the path of its original. */
  mountsAtOrigin: boolean;
  /** Settles once nothing that the command started is left. */
  run(command: Command, boundary: Boundary): Promise<Outcome<ConfinedEnding>>;
}
