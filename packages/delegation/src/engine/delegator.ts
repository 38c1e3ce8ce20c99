import { failure, type Outcome } from "@understudy/base";
import type { TextPage } from "@understudy/result-store/text";
import { CANCELLED } from "../job/live-job.js";
import { JobRecord } from "../records/record.js";
import type { ActionRequest } from "../schema/queries.js";
import type { JobRequest } from "../schema/request.js";
import type { JobResult } from "../schema/result.js";
import { type ActionOutcome, performAction } from "./actions/perform.js";
import { findJob } from "./find-job.js";
import { inspect } from "./inspect.js";
import { Jobs } from "./jobs.js";
import { selectWorkspace } from "./select-workspace.js";
import { createServices, type DelegatorSpec, type Services } from "./services.js";
import { createSlots } from "./slots.js";
import { createTreeLock } from "./tree-lock.js";
import { type TryReport, type TryRequest, tryCommand } from "./try-command.js";
import { createTextViews, type JobListing, listJobs, pageOf, type TextQuery } from "./views.js";
import { type RunningJob, type WaitOptions, waitFor } from "./wait.js";

/** Wherever a job is named, the start of its id will do, and so will `last`. */
export interface Delegator {
  /** Starts a job and waits for it. Here an aborted `signal` cancels the job. */
  delegate(request: JobRequest, waiting?: WaitOptions): Promise<JobResult | RunningJob>;
  /** Here an aborted `signal` only ends the wait. */
  wait(id: string, waiting?: WaitOptions): Promise<Outcome<{ job: JobResult | RunningJob }>>;
  list(): Promise<JobListing[]>;
  /** A job's whole diff or log, masked. */
  text(id: string, query: TextQuery): Promise<Outcome<{ text: string }>>;
  page(id: string, query: TextQuery & { offset: number }): Promise<Outcome<{ page: TextPage }>>;
  act(request: ActionRequest): Promise<ActionOutcome>;
  /** Runs one command as a check would, with no model. */
  try(request: TryRequest): Promise<Outcome<{ report: TryReport }>>;
  inspect(): ReturnType<typeof inspect>;
  /** Stops the running jobs, which end as `failed`. */
  close(): Promise<void>;
}

export const createDelegator = (spec: DelegatorSpec): Delegator => openDelegator(createServices(spec));

export function openDelegator(services: Services): Delegator {
  const { options } = services;
  const lockTree = createTreeLock(services);
  const jobs = new Jobs(services, { lockTree, takeSlot: createSlots(options.budgets.max_parallel_jobs) });
  const textOf = createTextViews(jobs, services);

  async function withJob<Value>(id: string, use: (record: JobRecord) => Promise<Outcome<Value>>) {
    const live = jobs.live(id)?.job.record;
    const found = live ? { ok: true as const, record: live, isHere: true } : findJob(id, services);
    if (!found.ok) return found;
    const { workspace } = found.record.head.contract;
    if (found.isHere || (await selectWorkspace(workspace, services)).ok) return use(found.record);
    return failure("JOB_ELSEWHERE", `The job ${id} belongs to the workspace ${workspace}. Ask from there.`);
  }

  const text: Delegator["text"] = (id, query) => withJob(id, (record) => textOf(record, query));
  return {
    async delegate(request, waiting = {}) {
      const started = await jobs.start(request);
      if (!(started instanceof JobRecord)) return started;
      const job = await waitFor(started, jobs, waiting);
      const abandoned = waiting.signal?.aborted && jobs.live(started.id);
      if (!abandoned) return job;
      abandoned.job.stop(CANCELLED);
      return abandoned.ended;
    },
    wait: (id, waiting = {}) =>
      withJob(id, async (record) => ({ ok: true, job: await waitFor(record, jobs, waiting) })),
    list: () => listJobs(jobs, services),
    text,
    async page(id, query) {
      const read = await text(id, query);
      return read.ok ? pageOf(read.text, query.offset) : read;
    },
    act: (request) => withJob(request.job_id, (record) => performAction(record, request, { jobs, lockTree, services })),
    try: (request) => tryCommand(request, services),
    inspect: () => inspect(services),
    close: () => jobs.close(),
  };
}
