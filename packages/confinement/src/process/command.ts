/** One process to start. Its paths are those that it will see. */
export interface Command {
  /** The first word is an absolute path. */
  argv: readonly string[];
  cwd: string;
  env: Record<string, string>;
  timeoutMs: number;
  /** The largest file that it may write. */
  maxFileBytes?: number;
  signal?: AbortSignal;
  /** Receives both streams, in the order they were written. */
  onOutput(text: string): void;
  /** Receives the id of the process from which all of its own descend. */
  onSpawn?(pid: number): void;
}

export interface Ending {
  exitCode: number | null;
  stopped?: "timeout" | "cancelled";
}
