import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { acquireLock, failure, type Outcome, workTreeOf } from "@understudy/base";
import { stateFailure } from "../records/record.js";
import type { Services } from "./services.js";
import { createSlots } from "./slots.js";

export type TreeLock = (workspace: string, signal: AbortSignal) => Promise<Outcome<{ release(): Promise<void> }>>;

const BUSY = failure(
  "WORKSPACE_BUSY",
  "Another job is working in this tree. Wait for it or cancel it, then try again.",
);

async function lockAcrossProcesses(path: string, signal: AbortSignal): ReturnType<TreeLock> {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  } catch (error) {
    return stateFailure(`create the lock ${path}`, error);
  }
  const lock = await acquireLock(path, { signal });
  return !lock.ok && lock.code === "STORE_BUSY" ? BUSY : lock;
}

/** One writer at a time in a tree: in order of arrival within this process, and exclusive across processes. */
export function createTreeLock({ root, stateDir }: Pick<Services, "root" | "stateDir">): TreeLock {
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
