import type { Outcome } from "@understudy/base";
import type { Ending } from "./command.js";
import { type Launch, supervise } from "./supervise.js";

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
