import { createHash } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { acquireLock, failure, isOwnerAlive, markAsOwned, type Outcome, workTreeOf } from "@understudy/base";
import { stateFailure } from "../records/record.js";
import type { Services } from "./services.js";
import { createSlots } from "./slots.js";

export type TreeLock = (workspace: string, signal: AbortSignal) => Promise<Outcome<{ release(): Promise<void> }>>;

const BUSY = failure(
  "WORKSPACE_BUSY",
  "Another job is working in this tree. Wait for it or cancel it, then try again.",
);

/** A killed holder's lock would take seconds to go stale. Waiters take turns, so that none clears a new holder's. */
async function clearIfAbandoned(path: string, owner: string, signal: AbortSignal): Promise<void> {
  if (isOwnerAlive(owner) !== false) return;
  const turn = await acquireLock(`${path}.clearing`, { signal });
  if (!turn.ok) return;
  try {
    if (isOwnerAlive(owner) === false) for (const part of [owner, path]) rmSync(part, { recursive: true, force: true });
  } finally {
    await turn.release();
  }
}

async function lockAcrossProcesses(path: string, signal: AbortSignal): ReturnType<TreeLock> {
  const owner = `${path}.owner`;
  let lock: Awaited<ReturnType<typeof acquireLock>> | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    await clearIfAbandoned(path, owner, signal);
    lock = await acquireLock(path, { signal });
    if (!lock.ok) return lock.code === "STORE_BUSY" ? BUSY : lock;
    markAsOwned(owner);
    const { release } = lock;
    // The mark goes first: left beside the next holder's lock, it could get that lock cleared.
    return { ok: true, release: () => rm(owner, { force: true }).then(release, release) };
  } catch (error) {
    if (lock?.ok) await lock.release();
    return stateFailure(`create the lock ${path}`, error);
  }
}

/** One writer at a time in a tree: in order of arrival within this process, and exclusive across processes. */
export function createTreeLock({ root, stateDir }: Services): TreeLock {
  const queues = new Map<string, ReturnType<typeof createSlots>>();
  return async (workspace, signal) => {
    // Folders of one checkout share a lock, since a command in one of them sees the others.
    const tree = workTreeOf(workspace) ?? root;
    const queue = queues.get(tree) ?? createSlots(1);
    queues.set(tree, queue);
    const leaveQueue = await queue(signal);
    if (!leaveQueue) return BUSY;
    const lock = await lockAcrossProcesses(
      join(stateDir, "locks", createHash("sha256").update(tree).digest("hex")),
      signal,
    );
    if (lock.ok) return { ok: true, release: () => lock.release().then(leaveQueue) };
    leaveQueue();
    return lock;
  };
}
