import { failure, type Outcome } from "@understudy/base";
import { readChanges } from "@understudy/changes";
import type { PathPolicy } from "@understudy/policy";
import { unappliedAncestors } from "../../records/lineage.js";
import type { JobRecord } from "../../records/record.js";
import type { Contract } from "../../schema/contract.js";
import type { ActionReport } from "../../schema/queries.js";
import type { JobResult } from "../../schema/result.js";

/** The ended job that an action is about. */
export interface Subject {
  record: JobRecord;
  result: JobResult;
  stateDir: string;
  pathsOf(contract: Contract): PathPolicy;
}

export type Reported = Outcome<{ report: ActionReport }>;

export const countFiles = ({ length }: readonly string[]) => (length === 1 ? "1 file" : `${length} files`);

export const idsOf = (records: readonly JobRecord[]) => records.map(({ id }) => id).join(", ");

const SITUATIONS = {
  unapplied: "its changes were never applied. Use apply or discard.",
  applied: "its changes are applied. Use undo to take them back.",
  discarded: "its changes were discarded.",
  undone: "its changes were undone. Use redo to bring them back.",
  partly_undone: "its changes were partly undone. Use undo or redo.",
};

function situationOf({ record, result, stateDir }: Subject): string {
  if (result.state) return SITUATIONS[result.state];
  if (record.head.contract.isolation === "none") return "it worked in place. Use undo to take its changes back.";
  const earlier = unappliedAncestors(record, stateDir).at(-1);
  return `it has no changes of its own.${earlier ? ` Those that it builds on belong to ${earlier.id}.` : ""}`;
}

export const wrongState = (subject: Subject, action: string) =>
  failure("WRONG_STATE", `Cannot ${action} the job ${subject.record.id}: ${situationOf(subject)}`);

/** The files are what matters; a state that cannot be saved is only mentioned. */
export function conclude({ record, result }: Subject, report: Omit<ActionReport, "job_id">): Reported {
  const unsaved = report.state === result.state ? undefined : record.saveResult({ ...result, state: report.state });
  const message = unsaved ? `${report.message} ${unsaved.message}` : report.message;
  return { ok: true, report: { job_id: record.id, ...report, message } };
}

/** Those of an unapplied job and the jobs beneath it of which an interrupted apply has left files in the tree. */
export async function halfApplied({ record, stateDir }: Subject): Promise<JobRecord[]> {
  const found: JobRecord[] = [];
  for (const job of [...unappliedAncestors(record, stateDir), record]) {
    const applied = await readChanges(job.path("applied"));
    if (!applied.ok || applied.standing.length > 0) found.push(job);
  }
  return found;
}
