import { readChanges } from "@understudy/changes";
import type { Workspace } from "@understudy/tools";
import { nameSome } from "@understudy/tools";
import { saveHandover } from "../records/verdict-file.js";
import { blocked, type Ending, lowered } from "../result/ending.js";
import type { JobContext } from "./context.js";
import { openJobWorkspace } from "./job-workspace.js";
import type { LiveJob } from "./live-job.js";
import { work } from "./work.js";

/** The checks may have seen changes that a stash or a checkout has since taken away. */
async function confirmOnDisk(ending: Ending, workspace: Workspace): Promise<Ending> {
  const changes = await readChanges(workspace.journalFolder);
  const missing = changes.ok ? changes.missingFrom(workspace.files.tree) : [];
  if (missing.length === 0) return ending;
  const advice = "Were they stashed or reverted? The job's diff still has them.";
  return lowered(ending, [`The job's changes are no longer on disk in ${nameSome(missing)}. ${advice}`]);
}

/** Takes a job whose turn has come to its ending. */
export async function runJob(job: LiveJob, context: JobContext): Promise<Ending> {
  const opened = await openJobWorkspace(job, context);
  if (!opened.ok) return job.signal.aborted ? job.interruption : blocked(opened.message);
  const { workspace } = opened;
  try {
    const ending = await work(job, workspace, context);
    if (ending.handover) saveHandover(job.record, ending.handover);
    const isStopped = job.signal.aborted && ending.status !== "completed";
    return isStopped || job.contract.isolation === "copy" ? ending : await confirmOnDisk(ending, workspace);
  } finally {
    await workspace.close();
  }
}
