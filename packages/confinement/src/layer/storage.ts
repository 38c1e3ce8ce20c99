import type { Environment, Outcome } from "@understudy/base";
import type { View } from "../backends/boundary.js";
import type { MergedView } from "../backends/confinement.js";
import type { LayerRun, Patch } from "./layer.js";

/** How to speak to a command that sees the project at another path. */
export interface Relocation {
  /** For arguments, the working folder and scripts. */
  toMirror(text: string): string;
  environment(env: Record<string, string>): Record<string, string>;
  /** Makes the scripts in a scratch folder name the mirror. What it gives makes them, and new reports, name the project. */
  scratch(folder: string): () => void;
  /** Wraps a receiver of output, whose pieces may end within a path. */
  output(receive: (text: string) => void): { write(text: string): void; end(): void };
}

/** A layer that is ready for one command. */
export interface Prepared {
  view: View;
  /** Absent when the view is mounted at the project's own path. */
  relocation?: Relocation;
  /** To be called once, when nothing that the command started is left. */
  collect(merged?: MergedView): Promise<Pick<LayerRun, "changes" | "removedFolders" | "wasOvertaken" | "doubt">>;
}

/** How one command's view differs from the project. Paths are from the project's top. */
export interface Showing {
  patch: Patch;
  removedFolders?: readonly string[];
  /** Files and folders that the command must not read. */
  hidden?: readonly string[];
}

/** Where one layer keeps its leftovers. Calls never overlap, among all the layers of a job. */
export interface Storage {
  prepare(showing: Showing, signal?: AbortSignal): Promise<Outcome<Prepared>>;
  forget(paths: readonly string[]): Promise<void>;
  branch(): Storage;
  close(): Promise<void>;
}

/** What a job's first storage is made from. */
export interface StorageSpec {
  /** The project's real path. */
  top: string;
  /** Made already, and this job's alone. It is removed when the job ends or its process is found dead. */
  jobFolder: string;
  /**
   * Not made yet. It lasts between this project's jobs, and server processes share it. Each folder directly inside is
   * one mirror: the sweeper may remove it unless `claimFolder` holds it, least recently claimed first.
   */
  mirrorsFolder: string;
  /** Whether the back end shows the view at `top`. */
  mounts: boolean;
  /** Whether the back end keeps commands from reading `top` itself. */
  closesOriginal: boolean;
  /** These four take a path from `top`. */
  isSecret(path: string): boolean;
  isSecretFile(path: string): boolean;
  isDependency(path: string): boolean;
  isVcsInternal(path: string): boolean;
  /** The server's own. */
  env: Environment;
}
