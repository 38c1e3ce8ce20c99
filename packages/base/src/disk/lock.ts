import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { failure, type Outcome } from "../outcome.js";
import { errorCode, ioFailure } from "./io-failure.js";

export type LockOptions = {
  signal?: AbortSignal;
  /** How long to wait for another holder; 0 tries once. Default: for ever. */
  timeoutMs?: number;
  /** How long a holder may show no sign of life before it loses the lock. Default: 10 s. */
  staleMs?: number;
};

type Release = () => Promise<void>;

const HEARTBEAT_MS = 1000;
const LONGEST_PAUSE_MS = 100;

/**
 * Takes a lock shared by all processes. `path` becomes a folder while it is held, and its parent must exist.
 * Giving up, by timeout or signal, is STORE_BUSY. `release` never fails.
 */
export async function acquireLock(
  path: string,
  options: LockOptions = {},
): Promise<Outcome<{ release: Release }, "STORE_BUSY" | "STORE_IO">> {
  const { signal, timeoutMs = Number.POSITIVE_INFINITY, staleMs = 10_000 } = options;
  const deadline = performance.now() + timeoutMs;
  try {
    for (let pause = 2; !signal?.aborted; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      const release = (await tryLock(path, Number.POSITIVE_INFINITY)) ?? (await takeOver(path, staleMs));
      if (release) return { ok: true, release };
      if (performance.now() >= deadline) break;
      await sleep(pause * (0.5 + Math.random()));
    }
  } catch (error) {
    return ioFailure(`create the lock ${path}`, error);
  }
  return failure("STORE_BUSY", `Another process holds the lock ${path}. Try again shortly.`);
}

/** Two waiters that both remove a stale lock can both end up holding it, so removal has a lock of its own. */
async function takeOver(path: string, staleMs: number): Promise<Release | undefined> {
  if (await lockfile.check(path, { lockfilePath: path, realpath: false, stale: staleMs })) return undefined;
  const releaseGate = await tryLock(`${path}.takeover`, staleMs);
  if (!releaseGate) return undefined;
  try {
    return await tryLock(path, staleMs);
  } finally {
    await releaseGate();
  }
}

async function tryLock(path: string, stale: number): Promise<Release | undefined> {
  try {
    const release = await lockfile.lock(path, {
      lockfilePath: path,
      realpath: false,
      stale,
      update: HEARTBEAT_MS,
      // The default throws from a timer, which would end the process.
      onCompromised: () => {},
    });
    // A lock that cannot be removed goes stale, and one that was taken over is no longer ours.
    return () => release().catch(() => {});
  } catch (error) {
    if (errorCode(error) === "ELOCKED") return undefined;
    throw error;
  }
}
