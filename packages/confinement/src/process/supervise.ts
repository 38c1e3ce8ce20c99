import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { createInterface } from "node:readline";
import { Duplex } from "node:stream";
import { failure, ifReachable, type Outcome } from "@understudy/base";
import type { Command, Ending } from "./command.js";
import type { Mark } from "./mark.js";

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

/** Between asking a command to stop and killing it. */
const GRACE_MS = 150;
/** For the last output, when something that could not be swept holds the pipe. */
const DRAIN_MS = 700;
const KILLED = 137;
const STDERR = 2;
/** The unit of `ulimit -f` in a POSIX shell. */
const BLOCK_BYTES = 512;

/**
 * Descriptor 3 is a lifeline. The exit code comes back over it; a line from us, or its closing when we die, wakes
 * the watchdog, which ends whatever is left. `cat` gives both streams one real pipe: Node's own are sockets, which
 * would lose their order and cannot be opened as /dev/stderr. The script runs unconfined, so it uses its own PATH.
 */
const SUPERVISOR = `
blocks=$1 pattern=$2 max_blocks=$3 path=$PATH PATH=/usr/bin:/bin:/run/current-system/sw/bin
shift 3
trap '' TERM
{
  read -r line <&3 || { orphaned=1; kill -TERM 0; }
  while [ -n "$pattern" ]; do
    last=$found found=$(grep -lsE "$pattern" /proc/[0-9]*/limits)
    [ "$found" = "$last" ] && break
    for file in $found; do file=\${file#/proc/}; kill -KILL "\${file%/*}"; done
  done
  [ -z "$orphaned" ] || kill -KILL 0
} >/dev/null &
{
  (
    trap - TERM
    [ -z "$blocks" ] || ulimit -f "$blocks"
    [ -z "$max_blocks" ] || ulimit -S -f "$max_blocks"
    PATH=$path
    exec "$@" 2>&1 3<&-
  )
  echo $? >&3
} | cat
wait
kill -KILL 0
`;

export function supervise(launch: Launch): Promise<Outcome<Ending>> {
  const { mark, maxFileBytes, inputs = [], inherited = [], signal, onEvent, onGate } = launch;
  const maxBlocks = maxFileBytes && Math.ceil(maxFileBytes / BLOCK_BYTES);
  const settings = [mark?.blocks, mark?.pattern, maxBlocks].map((setting) => String(setting ?? ""));
  const stdio: ("ignore" | "pipe" | number)[] = ["ignore", "pipe", "ignore", "pipe"];
  stdio.push(onEvent ? "pipe" : "ignore", onGate ? "pipe" : "ignore", ...inputs);
  const nothing = openSync("/dev/null", "r");
  for (const descriptor of inherited.filter((each) => each > STDERR)) {
    while (stdio.length <= descriptor) stdio.push("ignore");
    if (stdio[descriptor] === "ignore") stdio[descriptor] = nothing;
  }
  let child: ChildProcess;
  try {
    child = spawn("/bin/sh", ["-c", SUPERVISOR, "sh", ...settings, ...launch.argv], {
      cwd: launch.cwd,
      env: launch.env,
      detached: true,
      stdio,
    });
  } finally {
    closeSync(nothing);
  }
  return new Promise((resolve) => {
    child.on("error", (error) => resolve(failure("launch_failed", `The command did not start: ${error.message}.`)));
    const { pid } = child;
    if (pid === undefined) return;
    launch.onSpawn?.(pid);

    const signalGroup = (name: NodeJS.Signals) => ifReachable(() => process.kill(-pid, name));
    const timers = [setTimeout(() => stop("timeout"), launch.timeoutMs)];
    let ending: Ending | undefined;
    const lifeline = converse(child, 3, (status) => {
      ending ??= { exitCode: Number(status) };
      sweep();
      return undefined;
    });
    function sweep() {
      lifeline?.write("\n");
      const hasNothingToWaitFor = ending?.stopped && !mark;
      timers.push(setTimeout(() => signalGroup("SIGKILL"), hasNothingToWaitFor ? GRACE_MS : DRAIN_MS));
    }
    function stop(stopped: Ending["stopped"]) {
      if (ending) return;
      ending = { exitCode: null, stopped };
      signalGroup("SIGTERM");
      timers.push(setTimeout(sweep, GRACE_MS));
    }
    const cancel = () => stop("cancelled");

    signal?.addEventListener("abort", cancel);
    child.stdout?.setEncoding("utf8").on("data", launch.onOutput);
    if (onEvent) converse(child, 4, onEvent);
    const gate = converse(child, 5, () => {
      void onGate?.().then((mayStart) => gate?.write(mayStart ? "go\n" : "\n"));
      return undefined;
    });
    child.on("close", () => {
      for (const timer of timers) clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      resolve({ ok: true, ...(ending ?? { exitCode: KILLED }) });
    });
  });
}

function converse(child: ChildProcess, descriptor: number, answer: (line: string) => string | undefined) {
  const socket = child.stdio.at(descriptor);
  if (!(socket instanceof Duplex)) return undefined;
  // The other end may go away at any moment, and the child's `close` event says so.
  const ignore = () => {};
  socket.on("error", ignore);
  createInterface({ input: socket })
    .on("error", ignore)
    .on("line", (line) => {
      const reply = answer(line);
      if (reply !== undefined) socket.write(`${reply}\n`);
    });
  return socket;
}
