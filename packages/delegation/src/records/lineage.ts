import { JobRecord } from "./record.js";

/** The jobs behind a follow-up, newest first, as far back as their records are kept. */
export function* earlierJobs(record: JobRecord, stateDir: string): Generator<JobRecord> {
  for (let id = record.head.follows; id !== undefined; ) {
    const opened = JobRecord.open(stateDir, id);
    if (!opened.ok) return;
    yield opened.record;
    id = opened.record.head.follows;
  }
}

const isIsolated = ({ head }: JobRecord) => head.contract.isolation === "copy";
const isUnapplied = (record: JobRecord) => record.readResult()?.state === "unapplied";

/** The isolated jobs that an isolated follow-up builds on and whose changes are not in the tree yet, oldest first. */
export function unappliedAncestors(record: JobRecord, stateDir: string): JobRecord[] {
  const unapplied: JobRecord[] = [];
  for (const ancestor of isIsolated(record) ? earlierJobs(record, stateDir) : []) {
    if (!isIsolated(ancestor)) break;
    if (isUnapplied(ancestor)) unapplied.unshift(ancestor);
  }
  return unapplied;
}

/** The newest of a job and those that it builds on whose changes are not in the tree yet. */
export const lastUnapplied = (record: JobRecord, stateDir: string): JobRecord | undefined =>
  isUnapplied(record) ? record : unappliedAncestors(record, stateDir).at(-1);

/** The newest follow-up that is running or unapplied and would be incomplete without this job's changes. */
export function findDependent(record: JobRecord, stateDir: string): string | undefined {
  return JobRecord.ids(stateDir).find((id) => {
    const opened = JobRecord.open(stateDir, id);
    if (!opened.ok || !unappliedAncestors(opened.record, stateDir).some(({ id }) => id === record.id)) return false;
    // A follow-up whose server died has no result yet, but may have changes.
    return (opened.record.readResult() ?? { state: "unapplied" }).state === "unapplied";
  });
}
