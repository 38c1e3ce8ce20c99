import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "@understudy/base";
import { type ChangeSet, readChanges } from "@understudy/changes";
import type { Services } from "../engine/services.js";
import type { createSlots } from "../engine/slots.js";
import type { TreeLock } from "../engine/tree-lock.js";
import { removeCopy } from "../isolation/index.js";
import { buildResult } from "../result/build.js";
import { blocked, type Ending, failed } from "../result/ending.js";
import type { JobResult } from "../schema/result.js";
import { judge } from "./judge.js";
import type { LiveJob } from "./live-job.js";
import { openSite } from "./site.js";
import { work } from "./work.js";

const LOOK_AROUND_MS = 200;
const REMOVAL_WAIT_MS = 500;

export interface Queues {
  lockTree: TreeLock;
  takeSlot: ReturnType<typeof createSlots>;
}

/** Registers what must be undone when the job ends, however it ends. */
type Defer = (cleanUp: () => unknown) => void;

/** The tree comes before the slot, so that writers who wait for it keep no reader out. */
async function waitForTurn(job: LiveJob, { lockTree, takeSlot }: Queues, defer: Defer): Promise<Ending | undefined> {
  const { mode, isolation, workspace } = job.contract;
  if (mode !== "read_only" && isolation === "none") {
    const lock = await lockTree(workspace, job.signal);
    if (!lock.ok) return job.signal.aborted ? job.interruption : failed(lock.message);
    defer(lock.release);
  }
  const leaveSlot = await takeSlot(job.signal);
  if (!leaveSlot) return job.interruption;
  defer(leaveSlot);
  job.note({ type: "doing", action: "starting" });
  return undefined;
}

const crashed = (error: unknown) => failed(`The server failed unexpectedly: ${String(error)}`);

async function perform(job: LiveJob, services: Services, defer: Defer): Promise<[Ending, Outcome<ChangeSet>?]> {
  if (job.contract.isolation === "copy") {
    // A large copy goes on being removed after the reply, and a sweep finishes what an exit cuts short.
    defer(() => Promise.race([removeCopy(job.record.path("copy")), sleep(REMOVAL_WAIT_MS, undefined, { ref: false })]));
  }
  const site = await openSite(job, services);
  if (!site.ok) return [job.signal.aborted ? job.interruption : blocked(site.message)];
  defer(() => site.workspace.close());
  const ending = await work(job, site, services).catch(crashed);
  const closed = await site.journal.close();
  const changes = await readChanges(job.record.path("changes"));
  if (!closed.ok) return [{ ...ending, ...failed(closed.message) }, changes];
  return [changes.ok ? await judge(job, ending, site.workspace, changes) : ending, changes];
}

/** Takes a job from the queue to its result. A bug on the way ends it as `failed`, with its changes listed. */
export async function runJob(job: LiveJob, queues: Queues, services: Services): Promise<JobResult> {
  const { record, tally } = job;
  const watch = setInterval(() => job.lookAround(), LOOK_AROUND_MS);
  const cleanUps: (() => unknown)[] = [() => clearInterval(watch)];
  const defer: Defer = (cleanUp) => cleanUps.unshift(cleanUp);
  try {
    const turnedAway = await waitForTurn(job, queues, defer);
    const [ending, known] = turnedAway
      ? [turnedAway]
      : await perform(job, services, defer).catch((error): [Ending] => [crashed(error)]);
    const changes = known ?? (await readChanges(record.path("changes")));
    return await buildResult({ record, ending, tally, changes }, services);
  } finally {
    // One step that fails must not keep the locks after it.
    for (const cleanUp of cleanUps) await Promise.allSettled([(async () => cleanUp())()]);
  }
}
