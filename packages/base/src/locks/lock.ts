import { randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifReachable } from "../disk/host-paths.js";
import { ioFailure } from "../disk/io-failure.js";
import { errorCode } from "../disk/system-errors.js";
import { failure, type Outcome } from "../outcome.js";
import { BEACON_SUFFIX, isOwnerAlive, markAsOwned } from "./owner.js";

export type LockOptions = {
  signal?: AbortSignal;
  /** How long to wait for another holder; 0 tries once. Default: for ever. */
  timeoutMs?: number;
};

type Release = () => Promise<void>;

const LONGEST_PAUSE_MS = 100;
/** Asking after an owner can take a process, so a waiter rests this many times as long as it asked. */
const REST_FACTOR = 10;
const FIRST_RELEASE_STALE_MS = 10_000;

/** POSIX allows either code for a folder that is not empty. */
const isOccupied = (error: unknown) => errorCode(error) === "ENOTEMPTY" || errorCode(error) === "EEXIST";

/**
 * Takes a lock shared by the processes of one machine. A living holder keeps it, and a dead one loses it at once.
 * `path` becomes a folder while it is held, and its parent must exist. Giving up, by timeout or signal, is
 * STORE_BUSY. `release` never fails.
 */
export async function acquireLock(
  path: string,
  { signal, timeoutMs = Number.POSITIVE_INFINITY }: LockOptions = {},
): Promise<Outcome<{ release: Release }, "STORE_BUSY" | "STORE_IO">> {
  const deadline = performance.now() + timeoutMs;
  try {
    for (let pause = 2; !signal?.aborted; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      const askedAt = performance.now();
      const release = clearIfAbandoned(path) ? tryLock(path) : undefined;
      if (release) return { ok: true, release };
      const now = performance.now();
      if (now >= deadline) break;
      const rest = Math.max(pause * (0.5 + Math.random()), Math.min((now - askedAt) * REST_FACTOR, 500));
      await sleep(Math.min(rest, deadline - now));
    }
  } catch (error) {
    return ioFailure(`create the lock ${path}`, error);
  }
  return failure("STORE_BUSY", `Another process holds the lock ${path}. Try again shortly.`);
}

/** The folder arrives with its owner's mark in it, by a rename, which fails if another mark is there. */
function tryLock(path: string): Release | undefined {
  const name = randomUUID();
  const staged = join(dirname(path), `.owner-${name}`);
  mkdirSync(staged, { mode: 0o700 });
  let mark: ReturnType<typeof markAsOwned> | undefined;
  try {
    mark = markAsOwned(join(staged, name));
    renameSync(staged, path);
  } catch (error) {
    mark?.release();
    rmSync(staged, { recursive: true, force: true });
    if (isOccupied(error)) return undefined;
    throw error;
  }
  return async () => {
    ifReachable(() => rmSync(join(path, name), { force: true }));
    mark.release();
    ifReachable(() => rmdirSync(path));
  };
}

/**
 * Says whether the lock is free. Each mark has a name of its own and only an empty folder can be removed, so
 * waiters that clear a dead holder's lock together never clear the next holder's.
 */
function clearIfAbandoned(path: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return true;
    const names = readdirSync(path);
    const isMarkAlive = (name: string) => !name.endsWith(BEACON_SUFFIX) && isOwnerAlive(join(path, name));
    if (names.length === 0 ? isHeldByFirstRelease(path, stats.mtimeMs) : names.some(isMarkAlive)) return false;
    for (const name of names) rmSync(join(path, name), { force: true });
    rmdirSync(path);
    return true;
  } catch (error) {
    if (errorCode(error) === "ENOENT") return true;
    if (isOccupied(error)) return false;
    throw error;
  }
}

/** A server of the first release may still run. Its lock is an empty folder, touched every second, perhaps with a mark beside it. */
const isHeldByFirstRelease = (path: string, touchedMs: number) =>
  isOwnerAlive(`${path}.owner`) ?? Math.abs(Date.now() - touchedMs) < FIRST_RELEASE_STALE_MS;
