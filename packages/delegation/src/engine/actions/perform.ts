import { writeFileSync } from "node:fs";
import { acquireLock, failure, type Outcome } from "@understudy/base";
import { CANCELLED } from "../../job/live-job.js";
import { pathPolicyFor } from "../../job/path-policy.js";
import { type JobRecord, stateFailure } from "../../records/record.js";
import type { ActionReport, ActionRequest } from "../../schema/queries.js";
import type { JobResult } from "../../schema/result.js";
import type { Jobs } from "../jobs.js";
import { selectWorkspace } from "../select-workspace.js";
import type { Services } from "../services.js";
import type { TreeLock } from "../tree-lock.js";
import { type RunningJob, waitFor } from "../wait.js";
import { apply, discard } from "./apply.js";
import { restore } from "./restore.js";
import type { Reported, Subject } from "./subject.js";

/** Well inside every host's limit on a call. */
const PATIENCE_SECONDS = 15;

export type ActionOutcome = Outcome<{ report: ActionReport } | { job: JobResult | RunningJob }>;

/** Another process finds the request as a file in the job's record. */
async function cancel(record: JobRecord, jobs: Jobs): Promise<ActionOutcome> {
  const live = jobs.live(record.id);
  live?.job.stop(CANCELLED);
  try {
    if (!live && record.isRunning()) writeFileSync(record.path("cancel"), "", { mode: 0o600 });
  } catch (error) {
    return stateFailure(`ask the job ${record.id} to stop`, error);
  }
  return { ok: true, job: await waitFor(record, jobs, { seconds: PATIENCE_SECONDS }) };
}

async function changeTree(
  subject: Subject,
  action: Exclude<ActionRequest["action"], "cancel">,
  paths?: string[],
): Promise<Reported> {
  if (action === "undo" || action === "redo") return restore(subject, action, paths);
  if (paths?.length) return failure("BAD_REQUEST", `${action} is all or nothing. Leave out paths.`);
  return action === "apply" ? apply(subject) : discard(subject);
}

export async function performAction(
  record: JobRecord,
  { action, paths }: ActionRequest,
  { jobs, lockTree, services }: { jobs: Jobs; lockTree: TreeLock; services: Services },
): Promise<ActionOutcome> {
  if (action === "cancel") return cancel(record, jobs);
  const ended = await jobs.result(record);
  if (!ended) return failure("JOB_RUNNING", `The job ${record.id} is still running. Wait for it, or cancel it first.`);
  const { workspace } = record.head.contract;
  // Discarding touches no tree, so it must work when the tree is gone too.
  const place = action === "discard" ? { ok: true as const, base: "" } : await selectWorkspace(workspace, services);
  if (!place.ok) return place;
  const patience = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  const tree = action === "discard" ? undefined : await lockTree(workspace, patience);
  if (tree && !tree.ok) return tree;
  try {
    const lock = await acquireLock(record.path("lock"), { timeoutMs: PATIENCE_SECONDS * 1000 });
    if (!lock.ok) return lock;
    const subject: Subject = {
      record,
      result: record.readResult() ?? ended,
      stateDir: services.stateDir,
      pathsOf: (contract) => pathPolicyFor(contract, place.base, services.options.tools),
    };
    return await changeTree(subject, action, paths).finally(lock.release);
  } finally {
    await tree?.release();
  }
}
