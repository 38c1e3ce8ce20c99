import type { Outcome } from "@understudy/base";
import type { Denial, Scratch } from "@understudy/confinement";
import type { Landing } from "../landing/land.js";

export interface CommandRequest {
  /** An argv array, or a command line. */
  command: string | readonly string[];
  /** Relative to the workspace root. */
  workdir?: string;
  timeoutSeconds?: number;
  /** Its exit code is evidence, so a failure of any part of a script fails it. */
  isCheck?: boolean;
  signal?: AbortSignal;
}

/** How a command ended. */
export interface Execution {
  argv: string[];
  /** Relative to the workspace root; `.` for the root. */
  workdir: string;
  /** Null when the command was stopped. */
  exitCode: number | null;
  stopped?: "timeout" | "cancelled";
  /** Both streams in order: masked, without control codes, and cut to fit a tool's result. */
  output: string;
  denials: Denial[];
  /** A lone reading command of git, which leaves nothing behind. */
  isQuery: boolean;
  /** Why the outcome may be that of the user's folder and not of the layer. */
  doubt?: string;
}

export type CommandResult = Execution & Landing;

/** A run from which a test report can be made. */
export interface CheckResult extends Execution {
  /** All that it printed, up to a limit. */
  whole: string;
  /** The small files that it wrote and that `CheckRequest.keep` asked for, by their path from the project's top. */
  kept: Map<string, Buffer>;
  /** Source files that it changed on its layer. */
  wrote: string[];
}

export interface CheckRequest extends CommandRequest {
  keep?(path: string): boolean;
}

/** Runs checks in order, each seeing what the earlier ones wrote. None of that lands. */
export interface CheckLayer {
  run(request: CheckRequest): Promise<Outcome<CheckResult>>;
  close(): Promise<void>;
}

/** What to show at a path of the workspace in place of what is there. Null hides it. */
export type Replacements = ReadonlyMap<string, { bytes: Buffer; mode?: number } | { link: string } | null>;

export interface CommandRunner {
  /** Runs a command on the model's layer, then lands its changes. */
  run(request: CommandRequest): Promise<Outcome<CommandResult>>;
  /** The same for a command that is one of the checks, whose changes never land. */
  runAsCheck(request: CheckRequest): Promise<Outcome<CheckResult & CommandResult>>;
  /** For checks before any other command. Every other layer starts with what they build. */
  openBaseline(): CheckLayer;
  /**
   * A layer with the tree as it is and the baseline's build output, and nothing that the model's commands left.
   * A folder that the replacements empty goes too, as in a git checkout, unless `mayGo` denies it.
   */
  openCheckLayer(replacements?: Replacements, mayGo?: (folder: string) => boolean): CheckLayer;
  /** The temporary folder of the model's commands. */
  scratch(): Outcome<Scratch>;
  /** Whether the file tools have been given that folder, and so may have left something there. */
  sharesScratch(): boolean;
  /** False where the strict rules apply. */
  hasShell: boolean;
  /** Text about a command as one short, masked line. */
  label(text: string, maxChars: number): string;
}
