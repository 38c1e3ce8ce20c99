import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "@understudy/agent-loop";
import { failure, type Outcome, type Workspace } from "@understudy/tools";
import type { Services } from "../engine/services.js";
import { readEntries } from "../records/event-log.js";
import { JobRecord } from "../records/record.js";
import { settledResult } from "../records/settle.js";
import { maskMessage } from "./entries.js";

/** What a follow-up takes over from the job before it. */
export interface Earlier {
  record: JobRecord;
  history: Message[];
  seen: Record<string, string>;
}

export async function loadEarlier(id: string, services: Services): Promise<Outcome<{ earlier: Earlier }>> {
  const opened = JobRecord.open(services.stateDir, id);
  if (!opened.ok) return opened;
  const { record } = opened;
  if (!(await settledResult(record, services))) {
    return failure("JOB_RUNNING", `The job ${id} is still running. Wait for it, or cancel it, before a follow-up.`);
  }
  const { entries, damaged } = readEntries(record);
  if (damaged) return failure("JOB_DAMAGED", `The conversation of the job ${id} is damaged. Start a new job.`);
  let history: Message[] = [];
  const seen: Record<string, string> = {};
  for (const entry of entries) {
    if (entry.type === "compacted") history = [...entry.messages];
    if (entry.type === "messages") history.push(...entry.messages);
    if (entry.type === "seen") Object.assign(seen, entry.files);
  }
  history = history.map((message) => maskMessage(message, services.redactor.mask));
  return { ok: true, earlier: { record, history, seen } };
}

/** Files that the worker knows in another form, then any other that was touched after its job ended. */
export async function changedSince({ record, seen }: Earlier, workspace: Workspace): Promise<string[]> {
  const listed = await workspace.listFiles({ limit: Number.POSITIVE_INFINITY });
  const endedMs = record.lastActiveMs();
  const touched = (path: string) => {
    // The times of a private copy say nothing, so ask the original.
    const stats = lstatSync(join(record.head.contract.workspace, path), { throwIfNoEntry: false });
    return stats !== undefined && stats.ctimeMs > endedMs;
  };
  const others = (listed.ok ? listed.paths : []).filter((path) => !Object.hasOwn(seen, path) && touched(path));
  return [...(await workspace.staleReads()), ...others];
}
