import type { Outcome } from "@understudy/base";
import type { Command, Ending } from "./command.js";
import type { Mark } from "./mark.js";
import { supervise } from "./supervise.js";

export interface Launch extends Command {
  /** Every process that carries it is ended with the command. */
  mark?: Mark;
  /** Open files to hand on, numbered from `FIRST_INPUT_FD`. */
  inputs?: readonly number[];
  /** Descriptors of this process in whose place the command gets /dev/null. */
  inherited?: readonly number[];
  /** Receives each line that the back end writes to `EVENTS_FD`, and may answer it. */
  onEvent?(line: string): string | undefined;
  /** Says whether a command that waits at `throughGate` may start. */
  onGate?(): Promise<boolean>;
}

export const EVENTS_FD = "4";
export const FIRST_INPUT_FD = 6;
/** Put before a command, it reports that the sandbox is built, waits for `onGate` and enters `cwd`. */
export const throughGate = (cwd: string): string[] => ["/bin/sh", "-c", GATE, "sh", cwd];
const GATE = 'echo >&5; read -r go <&5 && [ "$go" ] && cd "$1" && unset OLDPWD && shift && exec "$@" 5<&-';

export async function launch(spec: Launch): Promise<Outcome<Ending>> {
  if (spec.signal?.aborted) return { ok: true, exitCode: null, stopped: "cancelled" };
  if (process.platform !== "win32") return supervise(spec);
  const { launchWithoutShell } = await import("./without-shell.js");
  return launchWithoutShell(spec);
}
