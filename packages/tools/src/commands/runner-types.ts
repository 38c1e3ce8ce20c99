import type { Outcome } from "@understudy/base";
import type { Denial } from "@understudy/confinement";

export interface CommandRequest {
  /** An argv array, or a string of shell syntax. */
  command: string | readonly string[];
  /** Relative to the workspace root. */
  workdir?: string;
  /** Its exit code is evidence, so a failure of any part of a script fails it. */
  isCheck?: boolean;
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

export interface CommandResult {
  argv: string[];
  /** It ran in a shell, where the same text may end otherwise as a check. */
  isScript: boolean;
  /** Relative to the workspace root; `.` for the root. */
  workdir: string;
  /** Null when the command was stopped. */
  exitCode: number | null;
  stopped?: "timeout" | "cancelled";
  /** Both streams in order: masked, without control codes, head and tail kept. */
  output: string;
  denials: Denial[];
  /** Protected files that the command created, and where they were moved. */
  quarantined: { path: string; keptAt: string }[];
}

export interface CommandRunner {
  run(request: CommandRequest): Promise<Outcome<CommandResult>>;
  /** False where the strict rules apply. */
  hasShell: boolean;
  /** Text about a command as one short, masked line. */
  label(text: string, maxChars: number): string;
  /** Removes the scratch folder and whatever else the runner made. */
  close(): Promise<void>;
}
