import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { Failure } from "@understudy/base";
import { type Entry, entrySchema } from "../schema/events.js";
import { type JobRecord, stateFailure } from "./record.js";

/** Written as it happens, because a host leaves no time to do so at exit. */
export function appendEntry(record: JobRecord, entry: Entry): Failure | undefined {
  try {
    appendFileSync(record.path("events.jsonl"), `${JSON.stringify(entry)}\n`, { mode: 0o600 });
  } catch (error) {
    return stateFailure(`add to the record of the job ${record.id}`, error);
  }
}

/** The entries up to the first that cannot be read. A last line that a kill cut short does not count as damage. */
export function readEntries(record: JobRecord): { entries: Entry[]; damaged: boolean } {
  const file = record.path("events.jsonl");
  const entries: Entry[] = [];
  try {
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
    for (const line of lines) entries.push(entrySchema.parse(JSON.parse(line)));
    return { entries, damaged: false };
  } catch {
    return { entries, damaged: true };
  }
}
