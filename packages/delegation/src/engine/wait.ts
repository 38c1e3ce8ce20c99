import { readEvents } from "../records/event-log.js";
import type { JobRecord } from "../records/record.js";
import { reportSpend, Tally } from "../result/tally.js";
import type { JobResult } from "../schema/result.js";
import type { Jobs } from "./jobs.js";

const HEARTBEAT_MS = 10_000;
const POLL_MS = 200;

export interface Progress {
  turn: number;
  tool_calls: number;
  /** `queued`, `thinking`, or the call or check under way. */
  action: string;
  cost_usd?: number;
  elapsed_seconds: number;
}

export interface RunningJob {
  status: "running";
  job_id: string;
  workspace: string;
  progress: Progress;
}

export interface WaitOptions {
  /** Without it, the wait lasts until the job ends. */
  seconds?: number;
  /** Ends the wait, not the job. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

function progressOf(record: JobRecord, jobs: Jobs): Progress {
  const { spend, action } = jobs.live(record.id)?.job.tally ?? new Tally(readEvents(record).events);
  const { turns, tool_calls, cost_usd } = reportSpend(spend);
  const elapsed_seconds = Math.round((Date.now() - Date.parse(record.head.created_at)) / 1000);
  return { turn: turns, tool_calls, action, cost_usd, elapsed_seconds };
}

/** A job in another process can only be watched through its record. */
async function poll(record: JobRecord, jobs: Jobs, report: () => void, isOver: () => boolean) {
  for (let seen = record.lastActiveMs(); !isOver(); ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const result = await jobs.result(record);
    if (result) return result;
    if (record.lastActiveMs() !== seen && !isOver()) report();
    seen = record.lastActiveMs();
  }
  return undefined;
}

async function awaitEnd(record: JobRecord, jobs: Jobs, { seconds, signal, onProgress }: WaitOptions) {
  const live = jobs.live(record.id);
  const saved = live ? undefined : await jobs.result(record);
  if (saved || seconds === 0 || signal?.aborted) return saved;
  const report = () => onProgress?.(progressOf(record, jobs));
  let over = false;
  let giveUp = () => {};
  const givenUp = new Promise<undefined>((resolve) => {
    giveUp = () => resolve(undefined);
  });
  const timeout = seconds === undefined ? undefined : setTimeout(giveUp, seconds * 1000);
  const heartbeat = setInterval(report, HEARTBEAT_MS);
  signal?.addEventListener("abort", giveUp);
  live?.job.watchers.add(report);
  report();
  try {
    return await Promise.race([live?.ended ?? poll(record, jobs, report, () => over), givenUp]);
  } finally {
    over = true;
    clearTimeout(timeout);
    clearInterval(heartbeat);
    signal?.removeEventListener("abort", giveUp);
    live?.job.watchers.delete(report);
  }
}

/** Reports progress at the start, at each step and every ten seconds, until the job or the wait ends. */
export async function waitFor(record: JobRecord, jobs: Jobs, options: WaitOptions): Promise<JobResult | RunningJob> {
  const result = await awaitEnd(record, jobs, options);
  const { workspace } = record.head.contract;
  return result ?? { status: "running", job_id: record.id, workspace, progress: progressOf(record, jobs) };
}
