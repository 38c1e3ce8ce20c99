import { applyChanges, readChanges, sameVersion } from "@understudy/changes";
import { nameSome, type Workspace } from "@understudy/tools";
import { type Ending, lowered } from "../result/ending.js";
import type { Attempted } from "./attempted.js";
import type { LiveJob } from "./live-job.js";

/** The files that landed in another form than the attempt's checks saw. */
async function mergedFiles(from: string, { journalFolder }: Workspace): Promise<string[]> {
  const [tried, landed] = await Promise.all([readChanges(from), readChanges(journalFolder)]);
  if (!tried.ok || !landed.ok) return [];
  const paths = landed.changes.map(({ path }) => path);
  return paths.filter((path) => !sameVersion(tried.versions(path).after.version, landed.versions(path).after.version));
}

/** Makes an attempt's changes the job's. Where the user's edits are in the way, they wait for `apply`. */
export async function landAttempt(
  { record, contract }: LiveJob,
  workspace: Workspace,
  { number, paths }: Attempted,
  ending: Ending,
): Promise<Ending> {
  if (paths.length === 0) return ending;
  if (contract.isolation === "copy") {
    record.keepUnapplied(number);
    return ending;
  }
  const from = record.attemptFolder(number);
  const applied = await applyChanges({ from, tree: workspace.files.tree, folder: workspace.journalFolder });
  if (applied.ok) {
    const merged = contract.verification.length > 0 ? await mergedFiles(from, workspace) : [];
    const cause = `You edited ${nameSome(merged)} meanwhile. Both changes are there, but the checks saw only the job's.`;
    return lowered(ending, merged.length > 0 ? [cause] : []);
  }
  // What did get written must stay in the job's journal, for undo.
  const written = await readChanges(workspace.journalFolder);
  if (written.ok && written.standing.length === 0) record.keepUnapplied(number);
  return lowered(ending, [applied.message]);
}
