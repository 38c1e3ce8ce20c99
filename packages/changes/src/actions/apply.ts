import { type Failure, failure, forEachPaced } from "@understudy/base";
import { catchFaults, namePaths } from "../fault.js";
import { recoverFormat1 } from "../format1/recover.js";
import { mergeVersions } from "../read/merge.js";
import { isChange, isIgnoredOutput, type NetChange, netChanges } from "../read/net.js";
import { Blobs } from "../record/blobs.js";
import type { Step } from "../record/lines.js";
import { type Log, requireLog } from "../record/log.js";
import { requireRoot } from "../tree/folder.js";
import { foldersOf } from "../tree/paths.js";
import type { Tree } from "../tree/tree.js";
import { sameVersion } from "../tree/version.js";
import { type FolderRequests, planSteps } from "../write/plan.js";
import { settle } from "../write/settle.js";
import { transact } from "../write/transact.js";

export interface ApplySpec {
  /** The folder of the journal whose changes these are. */
  from: string;
  tree: Tree;
  /** Where to record the application, so that `undoChanges` can undo it. A journal may go on from there. */
  folder: string;
  /** Whether to take the change to a file. It is by a tool if any of its writes was. Default: all. */
  accepts?: ((path: string, by: "tool" | "command") => boolean) | undefined;
}

export type ApplyOutcome =
  /** `skipped` were not accepted, or are ignored files that format 1 saw a command write. */
  | { ok: true; applied: string[]; skipped: string[] }
  /** `conflicts` comes with the code `conflict`. */
  | (Failure & { conflicts?: string[] });

/** Makes a journal's changes in another tree, all or none, merged with the edits made there meanwhile. */
export function applyChanges({ from, tree, folder, accepts = () => true }: ApplySpec): Promise<ApplyOutcome> {
  return catchFaults("apply_failed", "The changes could not be applied", async (): Promise<ApplyOutcome> => {
    requireRoot(tree);
    await recoverFormat1(from);
    await settle(folder);
    const [log, source] = [requireLog(from), new Blobs(from)];
    const isWanted = (change: NetChange) =>
      !isIgnoredOutput(change) && accepts(change.path, change.byTool ? "tool" : "command");
    const changes = netChanges(log, source).filter(isChange);
    const wanted = changes.filter(isWanted);
    const { steps, unmerged, unsaved } = await mergeInto(tree, wanted, source);
    if (unsaved.length > 0) {
      const why = "was too large to keep, or its saved content is missing or damaged";
      return failure("not_saved", `Nothing was applied: ${namePaths(unsaved)} ${why}. Run the job again.`);
    }
    const folders = foldersToApply(log, wanted, (path) => accepts(path, "command"));
    if (unmerged.length > 0)
      return conflict([...unmerged, ...planSteps(tree.editor.view(), steps, folders).blocked].sort(), []);
    const { written, conflicts, refused } = await transact({
      action: "write",
      tree,
      folder,
      blobs: new Blobs(folder),
      steps,
      newBytes: ({ after }) => source.read(after),
      folders,
      allOrNone: true,
    });
    if (conflicts.length + refused.length > 0) return conflict([...conflicts, ...refused], written);
    return {
      ok: true,
      applied: written,
      skipped: changes.filter((change) => !isWanted(change)).map(({ path }) => path),
    };
  });
}

async function mergeInto(tree: Tree, changes: readonly NetChange[], source: Blobs) {
  const view = tree.editor.view();
  const steps: Step[] = [];
  const unmerged: string[] = [];
  const unsaved: string[] = [];
  await forEachPaced(changes, ({ path, before, after, byTool, byCommand }) => {
    const now = view.read(path);
    if (now.bytes && !sameVersion(now.version, before)) source.derive(now.bytes);
    const { version, clean } = mergeVersions(before, now.version, after, source);
    if (clean && sameVersion(version, now.version)) return;
    const by = byTool && byCommand ? "both" : byTool ? "tool" : "command";
    if (!source.canRestore(after) || (!clean && before?.type === "file" && !source.canRestore(before)))
      unsaved.push(path);
    else if (!clean || now.version?.type === "unread") unmerged.push(path);
    else steps.push({ path, before: now.version, after: version, by });
  });
  return { steps, unmerged, unsaved };
}

function foldersToApply(log: Log, changes: readonly NetChange[], accepts: (path: string) => boolean): FolderRequests {
  const emptied = new Set(changes.flatMap(({ path, after }) => (after === null ? foldersOf(path) : [])));
  // Format 1 did not record the folders that went, and its new ones include build output.
  if (log.format1Ids.size > 0) return { create: new Map(), remove: emptied };
  const steps = [...log.folders.values()].filter(({ path }) => emptied.has(path) || accepts(path));
  return {
    create: new Map(
      steps.filter(({ before, after }) => before === null && after !== null).map(({ path }) => [path, undefined]),
    ),
    remove: new Set(steps.filter(({ before, after }) => before !== null && after === null).map(({ path }) => path)),
  };
}

function conflict(conflicts: string[], written: readonly string[]): ApplyOutcome {
  const result =
    written.length > 0 ? `Only ${namePaths(written)} was applied, which undo takes back` : "Nothing was applied";
  const why = "changed here in a way that conflicts with the job's change";
  const message = `${result}: ${namePaths(conflicts)} ${why}. Resolve that and apply again, or discard the job.`;
  return { ...failure("conflict", message), conflicts };
}
