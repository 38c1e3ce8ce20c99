import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "@understudy/agent-loop";
import { abbreviate, failure, forEachPaced, type Outcome } from "@understudy/base";
import type { Workspace } from "@understudy/tools";
import type { Services } from "../engine/services.js";
import { settledResult } from "../engine/settle.js";
import { readEntries } from "../records/event-log.js";
import { earlierJobs } from "../records/lineage.js";
import { JobRecord } from "../records/record.js";
import type { Entry } from "../schema/events.js";
import { maskMessage } from "./loop-events.js";

const MAX_RECALLED_OBJECTIVES = 5;
const MAX_OBJECTIVE_CHARS = 2000;

/** What a follow-up takes over from the jobs before it. */
export interface Earlier {
  record: JobRecord;
  history: Message[];
  seen: Record<string, string>;
  /** When the conversation broke off. */
  endedMs: number;
  /** Those that the worker never got, or that compaction may drop, oldest first. */
  objectives: string[];
}

function conversationIn(entries: readonly Entry[]): Pick<Earlier, "history" | "seen"> {
  let history: Message[] = [];
  const seen: Record<string, string> = {};
  for (const entry of entries) {
    if (entry.type === "compacted") history = [...entry.messages];
    if (entry.type === "messages") history.push(...entry.messages);
    if (entry.type === "seen") Object.assign(seen, entry.files);
  }
  return { history, seen };
}

/** Compaction keeps the first task and the latest, and the latest may say no more than "go on". */
function objectivesOf(lineage: readonly JobRecord[], [firstTask]: readonly Message[]): string[] {
  return lineage
    .slice(0, MAX_RECALLED_OBJECTIVES)
    .map(({ head }) => head.contract.objective)
    .filter((objective) => !firstTask?.text.includes(`Objective: ${objective}\n`))
    .map((objective) => abbreviate(objective, MAX_OBJECTIVE_CHARS))
    .reverse();
}

export async function loadEarlier(id: string, services: Services): Promise<Outcome<{ earlier: Earlier }>> {
  const opened = JobRecord.open(services.stateDir, id);
  if (!opened.ok) return opened;
  const { record } = opened;
  if (!(await settledResult(record, services))) {
    return failure("JOB_RUNNING", `The job ${id} is still running. Wait for it, or cancel it, before a follow-up.`);
  }
  const lineage = [record, ...earlierJobs(record, services.stateDir)];
  let talk = { ...conversationIn([]), endedMs: 0 };
  // A follow-up that ended before its first message, as in the queue, left the conversation with the job before it.
  for (const job of lineage) {
    const { entries, damaged } = readEntries(job);
    if (damaged) return failure("JOB_DAMAGED", `The conversation of the job ${job.id} is damaged. Start a new job.`);
    talk = { ...conversationIn(entries), endedMs: job.lastActiveMs() };
    if (talk.history.length > 0) break;
  }
  const history = talk.history.map((message) => maskMessage(message, services.redactor.mask));
  return { ok: true, earlier: { ...talk, record, history, objectives: objectivesOf(lineage, history) } };
}

/** Files that the worker knows in another form, then any other that was touched after its job ended. */
export async function changedSince({ record, seen, endedMs }: Earlier, workspace: Workspace): Promise<string[]> {
  const listed = await workspace.listFiles({ limit: Number.POSITIVE_INFINITY });
  const touched = (path: string) => {
    // The times of a private copy say nothing, so ask the original.
    const stats = lstatSync(join(record.head.contract.workspace, path), { throwIfNoEntry: false });
    return stats !== undefined && stats.ctimeMs > endedMs;
  };
  const others: string[] = [];
  await forEachPaced(listed.ok ? listed.paths : [], (path) => {
    if (!Object.hasOwn(seen, path) && touched(path)) others.push(path);
  });
  return [...(await workspace.staleReads()), ...others];
}
