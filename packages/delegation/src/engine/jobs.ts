import { failure, type Outcome } from "@understudy/base";
import { readChanges } from "@understudy/changes";
import { type Earlier, loadEarlier } from "../job/follow-up.js";
import { LiveJob } from "../job/live-job.js";
import { runJob } from "../job/run.js";
import { JobRecord } from "../records/record.js";
import { buildResult, confinementName } from "../result/build.js";
import { emptyResult } from "../result/empty.js";
import { crashed, failed } from "../result/ending.js";
import type { JobRequest } from "../schema/request.js";
import type { JobResult } from "../schema/result.js";
import { admit } from "./admit.js";
import { findJob } from "./find-job.js";
import { inTurn, type Queues } from "./queue.js";
import type { Services } from "./services.js";
import { settledResult } from "./settle.js";
import { createSweeper } from "./sweep.js";

/** Results that the disk would not take stay in memory, so that a later call still gets them. */
const MAX_UNSAVED_RESULTS = 100;
const SERVER_EXITED = failed("The server exited before the job ended. Undo its changes, or follow up with resume.");

/** The jobs that this process runs. */
export class Jobs {
  readonly #live = new Map<string, { job: LiveJob; ended: Promise<JobResult> }>();
  readonly #unsaved = new Map<string, JobResult>();
  readonly #requestSweep: () => void;
  #deletions: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(
    private readonly services: Services,
    private readonly queues: Queues,
  ) {
    this.#requestSweep = createSweeper(services);
    this.#requestSweep();
  }

  live(id: string) {
    return this.#live.get(id);
  }

  /** Undefined while the job runs, here or in another process. */
  async result(record: JobRecord): Promise<JobResult | undefined> {
    if (this.#live.has(record.id)) return undefined;
    return this.#unsaved.get(record.id) ?? settledResult(record, this.services);
  }

  /** Starts a job, or gives the result of a request that cannot become one. */
  async start(request: JobRequest): Promise<JobRecord | JobResult> {
    const { services } = this;
    const prepared = await this.#prepare(request);
    if (!prepared.ok) {
      const status = prepared.code === "STORE_IO" ? "failed" : "blocked";
      const known = { workspace: services.root, model: request.model || services.model };
      const [reason, confinement] = [services.redactor.mask(prepared.message), await confinementName(services)];
      return { ...emptyResult({ status, reason, confinement, ...known }), session_usage: services.usage.report() };
    }
    const { job } = prepared;
    if (this.#closed) job.stop(SERVER_EXITED);
    const ended = this.#run(job);
    // Whoever waits hears of a bug; with nobody waiting, the record reads as failed.
    ended.catch(() => {});
    this.#live.set(job.record.id, { job, ended });
    return job.record;
  }

  async close(): Promise<void> {
    this.#closed = true;
    const running = [...this.#live.values()];
    for (const { job } of running) job.stop(SERVER_EXITED);
    await Promise.allSettled(running.map(({ ended }) => ended));
    await this.#deletions;
  }

  async #loadEarlier(id: string): Promise<Outcome<{ earlier: Earlier }>> {
    const { stateDir, redactor } = this.services;
    const opened = findJob(id, this.services);
    if (!opened.ok) return opened;
    if (await settledResult(opened.record, this.services)) return loadEarlier(opened.record, stateDir, redactor.mask);
    return failure("JOB_RUNNING", `The job ${id} is still running. Wait for it, or cancel it, before a follow-up.`);
  }

  async #prepare(request: JobRequest): Promise<Outcome<{ job: LiveJob }>> {
    const { services } = this;
    const loaded = request.resume ? await this.#loadEarlier(request.resume) : undefined;
    if (loaded && !loaded.ok) return loaded;
    const earlier = loaded?.earlier;
    const admitted = await admit(request, earlier?.contract, services);
    if (!admitted.ok) return admitted;
    if (admitted.contract.isolation === "none" && earlier?.unapplied) {
      return failure("WRONG_STATE", `Apply or discard ${earlier.unapplied.id} before following it up in place.`);
    }
    const head = { root: services.root, follows: earlier?.record.id, contract: admitted.contract };
    const created = JobRecord.create(services.stateDir, head);
    return created.ok ? { ok: true, job: new LiveJob(created.record, admitted.base, earlier, services) } : created;
  }

  async #run(job: LiveJob): Promise<JobResult> {
    const { record, tally } = job;
    try {
      // A bug on the way ends the job as `failed`, with its changes listed.
      const ending = await inTurn(job, this.queues, () => runJob(job, this.services)).catch(crashed);
      const changes = await readChanges(record.path("changes"));
      const result = await buildResult({ record, ending, tally, changes }, this.services);
      const unsaved = record.saveResult(result);
      if (unsaved) {
        result.warnings.unshift(unsaved.message);
        this.#unsaved.set(record.id, result);
        for (const id of [...this.#unsaved.keys()].slice(0, -MAX_UNSAVED_RESULTS)) this.#unsaved.delete(id);
      }
      this.services.onJobEnd?.(result, job.contract);
      return result;
    } finally {
      record.disown();
      this.#live.delete(record.id);
      // What cannot be deleted now is left to a sweep.
      for (const deletion of job.postponed) this.#deletions = this.#deletions.then(deletion).catch(() => {});
      this.#requestSweep();
    }
  }
}
