import { JobRecord } from "../records/record.js";

/** The isolated jobs behind a follow-up whose changes are not in the tree yet, oldest first. */
export function unappliedAncestors(record: JobRecord, stateDir: string): JobRecord[] {
  const { follows } = record.head;
  const opened = follows === undefined ? undefined : JobRecord.open(stateDir, follows);
  if (!opened?.ok || opened.record.head.contract.isolation !== "copy") return [];
  const unapplied = opened.record.readResult()?.state === "unapplied";
  return [...unappliedAncestors(opened.record, stateDir), ...(unapplied ? [opened.record] : [])];
}
