import type { LiveJob } from "../job/live-job.js";
import { type Ending, failed } from "../result/ending.js";
import type { createSlots } from "./slots.js";
import type { TreeLock } from "./tree-lock.js";

const STOP_POLL_MS = 200;

export interface Queues {
  lockTree: TreeLock;
  takeSlot: ReturnType<typeof createSlots>;
}

/** Runs `work` in the job's turn. The tree comes before the slot, so that writers who wait keep no reader out. */
export async function inTurn(job: LiveJob, queues: Queues, work: () => Promise<Ending>): Promise<Ending> {
  const { mode, isolation, workspace } = job.contract;
  const poll = setInterval(() => job.checkForStop(), STOP_POLL_MS);
  try {
    const needsTree = mode !== "read_only" && isolation === "none";
    const lock = needsTree ? await queues.lockTree(workspace, job.signal) : undefined;
    if (lock && !lock.ok) return job.signal.aborted ? job.interruption : failed(lock.message);
    try {
      const leaveSlot = await queues.takeSlot(job.signal);
      if (!leaveSlot) return job.interruption;
      job.note({ type: "doing", action: "starting" });
      return await work().finally(leaveSlot);
    } finally {
      await lock?.release();
    }
  } finally {
    clearInterval(poll);
  }
}
