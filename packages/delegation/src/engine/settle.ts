import { existsSync } from "node:fs";
import { acquireLock, removeTree } from "@understudy/base";
import { readChanges, recoverJournal } from "@understudy/changes";
import { readEvents } from "../records/event-log.js";
import type { JobRecord } from "../records/record.js";
import { buildResult } from "../result/build.js";
import { failed } from "../result/ending.js";
import { Tally } from "../result/tally.js";
import type { JobResult } from "../schema/result.js";
import { learnSecretsOf } from "./learn-secrets.js";
import type { Services } from "./services.js";

function causeOfLoss(record: JobRecord): string {
  if (existsSync(record.path("result.json"))) return "The job's saved result is damaged.";
  if (existsSync(record.path("owner.json"))) return "The server process died before the job ended.";
  return "The job's result could not be saved.";
}

function adviceAfterLoss(record: JobRecord, hasChanges: boolean): string {
  const advice = "What it changed is listed; undo it, or follow up with resume.";
  if (record.head.contract.attempts === 1) return advice;
  if (!hasChanges) return "No try had landed, so the tree is untouched; follow up with resume.";
  // The attempts are removed once the best has landed.
  return existsSync(record.path("attempts")) ? `The best try may have landed only in part. ${advice}` : advice;
}

async function rebuild(record: JobRecord, services: Services): Promise<JobResult> {
  const tally = new Tally(readEvents(record).events);
  const recovered = await recoverJournal(record.path("changes"));
  const changes = await readChanges(record.path("changes"));
  const ending = failed(`${causeOfLoss(record)} ${adviceAfterLoss(record, !changes.ok || changes.changes.length > 0)}`);
  if (!recovered.ok) ending.warnings = [recovered.message];
  await removeTree(record.path("work")).catch(() => {});
  await learnSecretsOf(record, services);
  const result = await buildResult({ record, ending, tally, changes, endedMs: record.lastActiveMs() }, services);
  if (!record.saveResult(result)) record.disown();
  return result;
}

/** The result of a job, or undefined while it runs. A job that lost its process or its result ends here. */
export async function settledResult(record: JobRecord, services: Services): Promise<JobResult | undefined> {
  // The owner saves the result before it lets go, so look in the opposite order.
  const running = record.isRunning();
  const saved = record.readResult();
  if (saved || running) return saved;
  const lock = await acquireLock(record.path("lock"));
  try {
    return record.readResult() ?? (await rebuild(record, services));
  } finally {
    if (lock.ok) await lock.release();
  }
}
