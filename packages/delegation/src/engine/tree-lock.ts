import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { acquireLock } from "@understudy/result-store/disk";
import { failure, type Outcome } from "@understudy/tools";
import { stateFailure } from "../records/record.js";
import type { Services } from "./services.js";
import { createSlots } from "./slots.js";

export type TreeLock = (workspace: string, signal: AbortSignal) => Promise<Outcome<{ release(): Promise<void> }>>;

const BUSY = failure(
  "WORKSPACE_BUSY",
  "Another job is working in this tree. Wait for it or cancel it, then try again.",
);

/** Folders of one checkout share a lock, since a command in one of them sees the others. */
function checkoutOf(workspace: string): string | undefined {
  if (existsSync(join(workspace, ".git"))) return workspace;
  return dirname(workspace) === workspace ? undefined : checkoutOf(dirname(workspace));
}

/** One writer at a time in a tree: in order of arrival within this process, and exclusive across processes. */
export function createTreeLock({ root, stateDir }: Services): TreeLock {
  const queues = new Map<string, ReturnType<typeof createSlots>>();
  const folder = join(stateDir, "locks");
  return async (workspace, signal) => {
    const tree = checkoutOf(workspace) ?? root;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    } catch (error) {
      return stateFailure(`create ${folder}`, error);
    }
    const queue = queues.get(tree) ?? createSlots(1);
    queues.set(tree, queue);
    const leaveQueue = await queue(signal);
    if (!leaveQueue) return BUSY;
    const lock = await acquireLock(join(folder, createHash("sha256").update(tree).digest("hex")), { signal });
    if (lock.ok) return { ok: true, release: () => lock.release().then(leaveQueue) };
    leaveQueue();
    return lock.code === "STORE_BUSY" ? BUSY : lock;
  };
}
