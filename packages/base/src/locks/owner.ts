import { readFileSync, statSync } from "node:fs";
import * as z from "zod";
import { replaceFile } from "../disk/replace-file.js";
import { isMissing } from "../disk/system-errors.js";
import { isBeaconLit, lightBeacon } from "./beacon.js";
import { isRunningOnLinux, isRunningSince, ownLinuxIdentity } from "./processes.js";

/** The first release stored only `pid` and, on Linux, `started`. */
const ownerSchema = z.object({
  pid: z.int().positive(),
  /** When the process began, by the clock. */
  since: z.number().optional(),
  started: z.string().optional(),
  boot: z.string().optional(),
  namespace: z.string().optional(),
});
type Owner = z.output<typeof ownerSchema>;

export const BEACON_SUFFIX = ".sock";

/** How long an owner in another namespace is believed on a disk that cannot hold its socket. */
const UNVERIFIED_MS = 3_600_000;

/** Names this process in `file`. `release` closes the socket that is kept beside it on Linux; the file stays. */
export function markAsOwned(file: string): { release(): void } {
  const linux = ownLinuxIdentity();
  const owner: Owner = { pid: process.pid, since: performance.timeOrigin, ...linux };
  const release = linux ? lightBeacon(file + BEACON_SUFFIX) : () => {};
  try {
    replaceFile(file, JSON.stringify(owner));
  } catch (error) {
    release();
    throw error;
  }
  return { release };
}

/** True however long the owner is paused. Undefined when the file names no owner. */
export function isOwnerAlive(file: string): boolean | undefined {
  try {
    const markedMs = statSync(file).mtimeMs;
    const owner = ownerSchema.safeParse(JSON.parse(readFileSync(file, "utf8"))).data;
    return owner && isAlive(owner, file, markedMs);
  } catch (error) {
    // Any other error, such as too many open files, says nothing about the owner, who keeps what it has.
    return isMissing(error) || error instanceof SyntaxError ? undefined : true;
  }
}

function isAlive({ pid, since, started, boot, namespace }: Owner, file: string, markedMs: number): boolean {
  const here = ownLinuxIdentity();
  if (started === undefined || !here) {
    return (pid === process.pid && since === performance.timeOrigin) || isRunningSince(pid, since ?? markedMs);
  }
  if (boot && here.boot && boot !== here.boot) return false;
  if (namespace === undefined || namespace === here.namespace) return isRunningOnLinux(pid, started);
  return isBeaconLit(file + BEACON_SUFFIX) ?? Date.now() - markedMs < UNVERIFIED_MS;
}
