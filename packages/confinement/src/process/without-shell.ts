import { failure, type Outcome } from "@understudy/base";
import { execa } from "execa";
import type { Command, Ending } from "./command.js";

const DRAIN_MS = 500;

/** For Windows, which has no `sh` to supervise with, and whose `.cmd` programs need execa's quoting. */
export async function launchWithoutShell(command: Command): Promise<Outcome<Ending>> {
  const [program = "", ...args] = command.argv;
  const child = execa(program, args, {
    cwd: command.cwd,
    env: command.env,
    extendEnv: false,
    stdin: "ignore",
    buffer: false,
    reject: false,
    timeout: command.timeoutMs,
    cancelSignal: command.signal,
    killSignal: "SIGKILL",
  });
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.setEncoding("utf8").on("data", command.onOutput);
  // A grandchild may hold the pipes open.
  child.once("exit", () => {
    for (const stream of streams) setTimeout(() => stream.destroy(), DRAIN_MS).unref();
  });
  const result = await child;
  if (child.pid === undefined) return failure("launch_failed", `${program} did not start: ${result.code}.`);
  if (result.timedOut) return { ok: true, exitCode: null, stopped: "timeout" };
  if (result.isCanceled) return { ok: true, exitCode: null, stopped: "cancelled" };
  return { ok: true, exitCode: result.exitCode ?? 1 };
}
