import { type Content, readChanges } from "@understudy/changes";
import type { Inheritance, ReportedRun } from "@understudy/verdict";
import { earlierJobs } from "../records/lineage.js";
import type { JobRecord } from "../records/record.js";
import { readHandover } from "../records/verdict-file.js";
import type { Contract } from "../schema/contract.js";

/** The work of the jobs behind a follow-up, back to the last one that was completed with nothing left open. */
export interface Unsettled {
  /** Of the jobs that did it, oldest first. */
  contracts: Contract[];
  /** Each file that they changed, as it was before the first of them. */
  originals: Map<string, Content>;
  createdFolders: string[];
  /** Each check on that tree, by its title. Undefined when there is no such work. */
  baseline?: Map<string, ReportedRun>;
  inheritance?: Inheritance;
  /** What the whole chain changed, settled or not. */
  earlierPaths: string[];
}

export async function unsettledBefore(record: JobRecord, stateDir: string): Promise<Unsettled> {
  const unsettled: Unsettled = { contracts: [], originals: new Map(), createdFolders: [], earlierPaths: [] };
  let isSettled = false;
  for (const job of earlierJobs(record, stateDir)) {
    const result = job.readResult();
    const { contract } = job.head;
    if (contract.mode !== "write" || result?.state === "undone" || result?.state === "discarded") continue;
    const handover = readHandover(job);
    const changes = await readChanges(job.path("changes"));
    const paths = changes.ok ? changes.standing : [];
    unsettled.earlierPaths = [...unsettled.earlierPaths, ...paths];
    isSettled ||= result?.status === "completed" && !handover?.open?.findings.length;
    if (isSettled) continue;
    if (handover?.open) unsettled.inheritance ??= { jobId: job.id, ...handover.open };
    if (!changes.ok || paths.length === 0) continue;
    unsettled.contracts.unshift(contract);
    for (const path of paths) unsettled.originals.set(path, changes.versions(path).before);
    unsettled.createdFolders = [...unsettled.createdFolders, ...changes.createdFolders];
    unsettled.baseline = new Map(handover?.baseline.map(({ command, run }) => [command, run]));
  }
  return unsettled;
}
