import type { Outcome } from "@understudy/base";
import type { LayerRun, Patch } from "./layer.js";

/** What a back end must show as the project. */
export type View =
  /** Later sources win, and `upper` takes the writes. */
  | { kind: "overlay"; sources: string[]; upper: string; work: string }
  /** `lent` are folders of the project, by their path from its top, that the mirror lacks and shows read-only. */
  | { kind: "mirror"; folder: string; lent: string[] };

/** How to speak to a command that sees the project at another path. */
export interface Relocation {
  /** For arguments, the working folder and scripts. */
  toMirror(text: string): string;
  environment(env: Record<string, string>): Record<string, string>;
  /** Wraps a receiver of output, whose pieces may end within a path. */
  output(receive: (text: string) => void): { write(text: string): void; end(): void };
}

/** A layer that is ready for one command. */
export interface Prepared {
  view: View;
  /** Absent when the view is mounted at the project's own path. */
  relocation?: Relocation;
  /** To be called once, when nothing that the command started is left. */
  collect(): Promise<Pick<LayerRun, "changes" | "wasOvertaken" | "doubt">>;
}

/** Where one layer keeps its leftovers. Calls never overlap, among all the layers of a job. */
export interface Storage {
  /** `hidden` are files and folders, by their path from the project's top, that the command must not read. */
  prepare(patch: Patch, hidden: readonly string[], signal?: AbortSignal): Promise<Outcome<Prepared>>;
  forget(paths: readonly string[]): Promise<void>;
  branch(): Storage;
  close(): Promise<void>;
}
