import { failure, type Outcome } from "@understudy/base";
import { JobRecord } from "../records/record.js";
import { pathWithin } from "./select-workspace.js";

const MAX_NAMED = 5;

interface Where {
  root: string;
  stateDir: string;
}

const belongsTo = (root: string, { head }: JobRecord) =>
  head.root === root || pathWithin(root, head.contract.workspace) !== undefined;

/** The records of this root's jobs, newest first. */
export function* recordsHere(
  { root, stateDir }: Where,
  wanted: (id: string) => boolean = () => true,
): Generator<JobRecord> {
  for (const id of JobRecord.ids(stateDir).filter(wanted)) {
    const opened = JobRecord.open(stateDir, id);
    if (opened.ok && belongsTo(root, opened.record)) yield opened.record;
  }
}

/** Takes an id, the start of one, or `last`. Only a whole id finds the job of another root. */
export function findJob(name: string, where: Where): Outcome<{ record: JobRecord; isHere: boolean }> {
  if (name === "last") {
    const [record] = recordsHere(where);
    return record ? { ok: true, record, isHere: true } : failure("JOB_NOT_FOUND", "This workspace has no job yet.");
  }
  const exact = JobRecord.open(where.stateDir, name);
  if (exact.ok) return { ...exact, isHere: belongsTo(where.root, exact.record) };
  const start = name.startsWith("j_") ? name : `j_${name}`;
  if (exact.code !== "JOB_NOT_FOUND" || start === "j_") return exact;
  const [record, ...others] = recordsHere(where, (id) => id.startsWith(start));
  if (!record) return exact;
  if (others.length === 0) return { ok: true, record, isHere: true };
  const ids = [record, ...others].slice(0, MAX_NAMED).map(({ id }) => id);
  return failure(
    "JOB_AMBIGUOUS",
    `${others.length + 1} jobs start with ${start}, such as ${ids.join(", ")}. Give more of the id.`,
  );
}
