import { join } from "node:path";
import { failure, type Outcome } from "@understudy/base";
import { execa } from "execa";
import type { Command, Ending } from "./command.js";

const DRAIN_MS = 500;
const TASKKILL = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");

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
  });
  let stopped: Ending["stopped"];
  async function stop(cause: Ending["stopped"]): Promise<void> {
    if (stopped || child.exitCode !== null) return;
    stopped = cause;
    // Killing `npm` or a `.cmd` file alone would leave the tests running.
    await execa(TASKKILL, ["/pid", String(child.pid), "/t", "/f"], { reject: false });
    child.kill("SIGKILL");
  }
  const timer = setTimeout(stop, command.timeoutMs, "timeout");
  const cancel = () => stop("cancelled");
  command.signal?.addEventListener("abort", cancel);
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.setEncoding("utf8").on("data", command.onOutput);
  // A grandchild may hold the pipes open.
  child.once("exit", () => {
    for (const stream of streams) setTimeout(() => stream.destroy(), DRAIN_MS).unref();
  });
  const result = await child;
  clearTimeout(timer);
  command.signal?.removeEventListener("abort", cancel);
  if (child.pid === undefined) return failure("launch_failed", `${program} did not start: ${result.code}.`);
  return stopped ? { ok: true, exitCode: null, stopped } : { ok: true, exitCode: result.exitCode ?? 1 };
}
