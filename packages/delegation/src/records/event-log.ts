import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { Failure } from "@understudy/base";
import { type JobEvent, jobEventSchema } from "../schema/events.js";
import { type JobRecord, stateFailure } from "./record.js";

/** Written as it happens, because a host leaves no time to do so at exit. */
export function appendEvent(record: JobRecord, event: JobEvent): Failure | undefined {
  try {
    appendFileSync(record.path("events.jsonl"), `${JSON.stringify(event)}\n`, { mode: 0o600 });
  } catch (error) {
    return stateFailure(`add to the record of the job ${record.id}`, error);
  }
}

/** The events up to the first that cannot be read. A last line that a kill cut short does not count as damage. */
export function readEvents(record: JobRecord): { events: JobEvent[]; damaged: boolean } {
  const file = record.path("events.jsonl");
  const events: JobEvent[] = [];
  try {
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
    for (const line of lines) events.push(jobEventSchema.parse(JSON.parse(line)));
    return { events, damaged: false };
  } catch {
    return { events, damaged: true };
  }
}
