import type { Outcome } from "@understudy/base";
import { catchFaults } from "../fault.js";
import { recoverFormat1 } from "../format1/recover.js";
import { netChanges, unattributedIn } from "../read/net.js";
import { Blobs } from "../record/blobs.js";
import { observeEnd, readLog } from "../record/log.js";
import { appendLine, hasLog, readExtent } from "../record/log-file.js";
import { FolderEditor } from "../tree/folder.js";

/** Ends what a killed process left unfinished, so that the journal can go on. Cheap when there is nothing to do. */
export async function settle(folder: string): Promise<void> {
  await recoverFormat1(folder);
  const extent = readExtent(folder);
  if (extent ? !extent.unfinished : !hasLog(folder)) return;
  const intent = readLog(folder).unfinished;
  if (!intent) return;
  if (intent.root !== null) {
    const editor = new FolderEditor(intent.root);
    for (const { path } of [...intent.folders, ...intent.steps]) editor.clearStaged(path);
  }
  appendLine(folder, observeEnd(intent));
}

/**
 * Finishes the journal of a process that died: removes a file that it had staged, records how far it got, and drops
 * the saved bytes that nothing needs. Never call it while that process may still be writing.
 */
export function recoverJournal(folder: string): Promise<Outcome> {
  return catchFaults("journal_failed", "The last changes could not be recorded", async () => {
    await settle(folder);
    const [log, blobs] = [readLog(folder), new Blobs(folder)];
    const changes = [...netChanges(log, blobs), ...netChanges(log, blobs, new Set(unattributedIn(log)))];
    blobs.keepOnly(changes.flatMap((change) => change.needs));
    return { ok: true } as const;
  });
}
