import { failure, type Outcome } from "@understudy/base";
import { readChanges } from "@understudy/changes";
import { type Redactor, toWorkspacePath } from "@understudy/policy";
import { countCodePoints, fitText, sliceCodePoints, type TextPage, toPage } from "@understudy/result-store/text";
import { maskChanges } from "@understudy/tools";
import { readEvents } from "../records/event-log.js";
import type { JobRecord } from "../records/record.js";
import { boundResult, MAX_RESULT_CHARS } from "../result/bound.js";
import { ledgerLine } from "../result/tally.js";
import type { JobEvent } from "../schema/events.js";
import type { JobResult } from "../schema/result.js";
import { recordsHere } from "./find-job.js";
import type { Jobs } from "./jobs.js";
import { learnSecretsOf } from "./learn-secrets.js";
import type { Services } from "./services.js";

const LISTED_JOBS = 20;
const LISTED_OBJECTIVE_CHARS = 100;
/** Leaves room in a reply for the job's id and the view's name. */
const PAGE_JSON_CHARS = MAX_RESULT_CHARS - 200;

export interface JobListing {
  job_id: string;
  status: JobResult["status"] | "running";
  state?: JobResult["state"];
  mode: string;
  objective: string;
  created_at: string;
  files_changed?: number;
}

export async function listJobs(jobs: Jobs, services: Services): Promise<JobListing[]> {
  const listed: JobListing[] = [];
  for (const record of recordsHere(services)) {
    const { contract, created_at } = record.head;
    const result = await jobs.result(record);
    listed.push({
      job_id: record.id,
      status: result?.status ?? "running",
      state: result?.state,
      mode: contract.mode,
      objective: sliceCodePoints(contract.objective, 0, LISTED_OBJECTIVE_CHARS),
      created_at,
      files_changed: result?.metrics.files_changed,
    });
    if (listed.length === LISTED_JOBS) break;
  }
  return listed;
}

export interface TextQuery {
  view: "diff" | "log";
  /** Limits a diff to one file or folder. */
  path?: string;
}

async function diffText(
  record: JobRecord,
  path: string,
  result: JobResult | undefined,
  redactor: Redactor,
): Promise<Outcome<{ text: string }>> {
  const changeSet = await readChanges(record.path("changes"));
  if (!changeSet.ok) return changeSet;
  if (changeSet.changes.length === 0 && result?.metrics.files_changed && result.state !== "discarded") {
    return failure("JOB_DAMAGED", `The journal of the job ${record.id} is missing from ${record.folder}.`);
  }
  const inside = toWorkspacePath(record.head.contract.workspace, path);
  const text = inside.ok ? maskChanges(changeSet, redactor).diff({ path: inside.path }) : "";
  if (text !== "" || path === ".") return { ok: true, text };
  return failure(
    "PATH_UNCHANGED",
    `The job did not change ${JSON.stringify(path)}. Name a file that its result lists.`,
  );
}

function logLines(event: JobEvent): string[] {
  if (event.type === "call") {
    if (event.words === undefined) return [ledgerLine(event)];
    const title = event.error ? `${event.words} (${event.error})` : event.words;
    return [title, ...(event.opening ?? "").split("\n").flatMap((line) => (line ? `    ${line}` : []))];
  }
  if (event.type === "check") return [`$ ${event.title}`, event.output.trimEnd()];
  if (event.type === "attempt") return [`== Try ${event.number}, with ${event.model}`];
  if (event.type === "attempt_ended" || event.type === "review") return [event.text];
  return event.type === "compacted" ? ["(old turns compacted)"] : [];
}

function logText(record: JobRecord, result: JobResult | undefined): string {
  const { events, damaged } = readEvents(record);
  const lines = [...events.flatMap(logLines), ...(damaged ? ["(the rest of the log is damaged)"] : [])];
  // What a reply had no room for can be read here.
  const whole = JSON.stringify(result ?? "");
  return `${[...lines, ...(result && boundResult(result).omitted ? ["", "The result, uncut:", whole] : [])].join("\n")}\n`;
}

/** Keeps the latest text of an ended job, so that paging through a large diff works it out once. */
export function createTextViews(jobs: Jobs, services: Services) {
  const { redactor } = services;
  let latest: { key: string; text: string } | undefined;
  return async (record: JobRecord, { view, path }: TextQuery): Promise<Outcome<{ text: string }>> => {
    const result = await jobs.result(record);
    const key = JSON.stringify([record.id, result?.state, view, path]);
    if (latest?.key === key) return { ok: true, text: latest.text };
    await learnSecretsOf(record, services);
    const made =
      view === "diff"
        ? await diffText(record, path || ".", result, redactor)
        : { ok: true as const, text: redactor.maskValues(logText(record, result)) };
    if (!made.ok) return made;
    if (result) latest = { key, text: made.text };
    return made;
  };
}

/** As much of a text from `offset` as fits one reply. */
export function pageOf(text: string, offset: number): Outcome<{ page: TextPage }> {
  const total = countCodePoints(text);
  if (offset > total) return failure("INVALID_READ", `Offset ${offset} is past the end. Use 0 to ${total}.`);
  const rest = sliceCodePoints(text, offset, offset + PAGE_JSON_CHARS);
  return { ok: true, page: fitText(PAGE_JSON_CHARS, rest, (opening) => toPage(opening, offset, total)) };
}
