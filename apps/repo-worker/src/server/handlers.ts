import {
  type ActionRequest,
  boundAction,
  boundResult,
  type Delegator,
  type JobResult,
  type RunningJob,
  type WaitOptions,
} from "@understudy/delegation";
import type { CallContext, Logger, Reply } from "@understudy/mcp-kit";
import type * as z from "zod";
import { disabledResult, healthReport } from "../health.js";
import { describeProgress } from "../progress.js";
import { startRuntime } from "../runtime.js";
import type { delegateSchema, jobSchema } from "./request.js";
import { defaultWaitSeconds } from "./wait-limit.js";

export type Handlers = ReturnType<typeof createHandlers>;

const reply = (value: object): Reply => ({ ok: true, value });
const call = (tool: string, input: object) => `${tool} ${JSON.stringify(input)}`;

/** Adds the call that the host should make next, where there is one. */
function jobReply(job: JobResult | RunningJob): Reply {
  const { job_id } = job;
  if (job.status === "running") return reply({ ...job, next: call("deepseek_job", { job_id }) });
  // Work that did not earn `completed` needs a look first.
  if (job.state !== "unapplied" || job.status !== "completed") return reply(boundResult(job));
  return reply(boundResult({ ...job, next: call("deepseek_job_action", { job_id, action: "apply" }) }));
}

function waiting(seconds: number | undefined, context: CallContext): WaitOptions {
  const { signal, progress } = context;
  return {
    seconds: seconds ?? defaultWaitSeconds(context),
    signal,
    onProgress: (now) => progress(describeProgress(now)),
  };
}

export function createHandlers(logger: Logger) {
  const runtime = startRuntime(process.env, logger);
  const { engine } = runtime;
  const withEngine = async (use: (delegator: Delegator) => Promise<Reply>): Promise<Reply> =>
    engine.ok ? use(engine.delegator) : { ok: false, code: "DISABLED", message: engine.message };

  return {
    close: runtime.close,
    health: async () => reply(await healthReport(runtime)),

    async delegate({ wait_seconds, ...request }: z.output<typeof delegateSchema>, context: CallContext) {
      if (!engine.ok || runtime.problem) return jobReply(disabledResult(runtime));
      const job = await engine.delegator.delegate(request, waiting(wait_seconds, context));
      // A cancelled call only ends the wait, but the task stands for the job itself.
      if (job.status === "running" && context.task?.isCancelled())
        await engine.delegator.act({ job_id: job.job_id, action: "cancel" });
      return jobReply(job);
    },

    job: (
      { job_id, view = "result", path, offset = 0, wait_seconds }: z.output<typeof jobSchema>,
      context: CallContext,
    ) =>
      withEngine(async (delegator) => {
        if (!job_id) return reply({ jobs: await delegator.list() });
        // A look at the diff or the log is not a wait, unless it asks to be one.
        const waited = await delegator.wait(
          job_id,
          waiting(wait_seconds ?? (view === "result" ? undefined : 0), context),
        );
        if (!waited.ok || view === "result") return waited.ok ? jobReply(waited.job) : waited;
        const read = await delegator.page(job_id, { view, path, offset });
        return read.ok ? reply({ job_id, status: waited.job.status, view, ...read.page }) : read;
      }),

    act: (request: ActionRequest) =>
      withEngine(async (delegator) => {
        const acted = await delegator.act(request);
        if (!acted.ok) return acted;
        return "job" in acted ? jobReply(acted.job) : reply(boundAction(acted.report));
      }),
  };
}
