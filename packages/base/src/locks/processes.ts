import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { ifReachable } from "../disk/host-paths.js";
import { errorCode, isMissing } from "../disk/system-errors.js";

/** `ps` gives whole seconds. */
const START_SLACK_MS = 2000;

/** What tells a process on Linux from every other. `namespace` says to whom its id and start time mean something. */
export interface LinuxIdentity {
  started: string;
  boot: string;
  namespace: string;
}

/** Undefined where there is no Linux `/proc`. */
export function ownLinuxIdentity(): LinuxIdentity | undefined {
  const self = process.platform === "linux" ? readStat("self") : undefined;
  if (!self) return undefined;
  const boot = ifReachable(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()) ?? "";
  const namespaces = ["pid", "time"].map((kind) => ifReachable(() => readlinkSync(`/proc/self/ns/${kind}`)));
  // A `/proc` that was mounted for another namespace shows other processes under our ids.
  return { started: self.started, boot, namespace: self.pid === process.pid ? namespaces.join(" ") : randomUUID() };
}

export function isRunningOnLinux(pid: number, started: string): boolean {
  const found = readStat(pid);
  return found?.started === started && found.state !== "Z";
}

function readStat(which: number | "self"): { pid: number; state: string; started: string } | undefined {
  try {
    const stat = readFileSync(`/proc/${which}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { pid: Number.parseInt(stat, 10), state: fields[0] ?? "", started: fields[19] ?? "" };
  } catch (error) {
    if (isMissing(error) || ["ESRCH", "EACCES", "EPERM"].includes(errorCode(error) ?? "")) return undefined;
    throw error;
  }
}

/** For macOS and the rest: a process that started after the owner was known to run has only reused its id. */
export function isRunningSince(pid: number, sinceMs: number): boolean {
  try {
    process.kill(pid, 0);
  } catch {
    // Records are private to one user, so a process that we may not signal is not the owner either.
    return false;
  }
  const options = { env: { LC_ALL: "C", TZ: "UTC0" }, encoding: "utf8", timeout: 10_000 } as const;
  const answer = spawnSync("/bin/ps", ["-o", "stat=", "-o", "lstart=", "-p", String(pid)], options).stdout;
  const [, state, start] = /^\s*(\S+)\s+(.+)/.exec(answer ?? "") ?? [];
  // Without an answer, the process keeps what it owns.
  return !state?.startsWith("Z") && !(Date.parse(`${start?.trim()} UTC`) > sinceMs + START_SLACK_MS);
}
