import { failure, forEachPaced, type Outcome } from "@understudy/base";
import { catchFaults } from "../fault.js";
import { isChange, isUndoable, type NetChange, netChanges, unattributedIn } from "../read/net.js";
import { Blobs } from "../record/blobs.js";
import type { FolderStep, Step } from "../record/lines.js";
import { type Log, requireLog } from "../record/log.js";
import { FolderEditor, openTree, requireRoot } from "../tree/folder.js";
import { foldersOf, isAtOrUnder } from "../tree/paths.js";
import type { View } from "../tree/tree.js";
import { sameVersion } from "../tree/version.js";
import { halvesOfMoves } from "../write/moved-lines.js";
import { type FolderRequests, planSteps } from "../write/plan.js";
import { settle } from "../write/settle.js";
import { transact } from "../write/transact.js";

export interface UndoSpec {
  /** The journal's folder. */
  folder: string;
  root: string;
  /** Only these files, or the files in these folders, relative to the root. Naming one overrides `skipped`. */
  paths?: readonly string[] | undefined;
  /** Format 1 guessed what a command wrote, so its changes to other paths than these are undone only by name. */
  inScope?: ((path: string) => boolean) | undefined;
}

/** A file that is already as it should be is in none of the lists. */
export interface UndoReport {
  restored: string[];
  /** Left untouched: changed by someone else since, or holding the only copy of lines that belong in such a file. */
  conflicts: string[];
  /** Perhaps not the job's work, and restored only when named. */
  skipped: string[];
  /** The saved content is missing or damaged, or the disk refused the write. */
  not_undoable: string[];
}

interface Restoration {
  log: Log;
  blobs: Blobs;
  view: View;
  report: UndoReport;
  /** Filled with what is to be written. */
  steps: Step[];
  /** Filled with what cannot be written, since the job's edits and someone else's cannot be told apart. */
  entangled: Pick<Step, "path" | "after">[];
}

/** Puts back what the job changed, in each file that is still as the job left it. */
export function undoChanges(spec: UndoSpec): Promise<Outcome<UndoReport>> {
  const { root, paths, inScope = () => true } = spec;
  return restore(spec, "undo", async ({ log, blobs, view, report, steps, entangled }) => {
    const unattributed = unattributedIn(log);
    const changes = chosen(netChanges(log, blobs, paths && new Set(unattributed)), paths);
    await forEachPaced(changes, (change) => {
      const { path, before, after } = change;
      // An apply of format 1 left no sign of having been killed.
      if (log.format1Ids.has(-1)) new FolderEditor(root).clearStaged(path);
      if (!change.entangled && sameVersion(view.read(path).version, before)) {
        if (before === null && !log.undone.has(path) && isBehindLink(view, path)) report.conflicts.push(path);
      } else if (!isUndoable(change, blobs)) report.not_undoable.push(path);
      else if (change.entangled) entangled.push({ path, after: before });
      else if (change.guessed && !paths && !inScope(path)) report.skipped.push(path);
      else steps.push({ path, before: after, after: before, by: "tool" });
    });
    const listed = new Set(changes.map(({ path }) => path));
    if (!paths) report.skipped = [...report.skipped, ...unattributed.filter((path) => !listed.has(path))];
    const holders = new Set([...steps.map(({ path }) => path), ...log.undone].flatMap(foldersOf));
    const isOurs = (path: string) => (paths ? isNamed(path, paths) : log.format1Ids.size === 0 || inScope(path));
    return [...log.folders.values()].filter(
      ({ path }) => !log.undoneFolders.has(path) && (holders.has(path) || isOurs(path)),
    );
  });
}

/** Brings back what an undo took away, in each file that is still as the undo left it. */
export function redoChanges(spec: UndoSpec): Promise<Outcome<UndoReport>> {
  const { paths } = spec;
  return restore(spec, "redo", async ({ log, blobs, view, report, steps }) => {
    const own = new Map(netChanges(log, blobs).map((change) => [change.path, change]));
    const undone = chosen(netChanges(log, blobs, log.undone), paths).filter(({ path }) => log.undone.has(path));
    await forEachPaced(undone, (claimed) => {
      const { path } = claimed;
      const now = view.read(path).version;
      // The undo may or may not have included the steps of unknown origin.
      const { before, after, entangled } = sameVersion(now, claimed.before) ? claimed : (own.get(path) ?? claimed);
      if (sameVersion(now, claimed.after) || sameVersion(now, after)) return;
      // An entangled change was never undone, so this one has lost a saved content since.
      if (entangled || !blobs.canRestore(after)) report.not_undoable.push(path);
      else steps.push({ path, before, after, by: "tool" });
    });
    const holders = new Set(steps.flatMap(({ path }) => foldersOf(path)));
    return [...log.undoneFolders.values()].filter(({ path }) => holders.has(path) || isNamed(path, paths));
  });
}

/** `choose` picks the files to write, and returns the folder steps to reverse. */
function restore(
  { folder, root, paths }: UndoSpec,
  action: "undo" | "redo",
  choose: (restoration: Restoration) => Promise<FolderStep[]>,
): Promise<Outcome<UndoReport>> {
  return catchFaults(`${action}_failed`, `The ${action} did not finish, and can be repeated`, async () => {
    const tree = openTree(root);
    requireRoot(tree);
    await settle(folder);
    const [log, blobs] = [requireLog(folder), new Blobs(folder)];
    const known = new Set([...log.steps.keys(), ...log.folders.keys()].flatMap((path) => [path, ...foldersOf(path)]));
    const unknown = paths?.find((path) => path !== "." && !known.has(path));
    if (unknown !== undefined) {
      return failure("not_changed", `The job did not change ${JSON.stringify(unknown)}. Name paths from its result.`);
    }
    const report: UndoReport = { restored: [], conflicts: [], skipped: [], not_undoable: [] };
    const restoration: Restoration = { log, blobs, view: tree.editor.view(), report, steps: [], entangled: [] };
    const folders = reversing(await choose(restoration));
    const steps = await withoutConflicts(restoration, folders);
    const { written, conflicts, refused } = await transact({
      action,
      tree,
      folder,
      blobs,
      steps,
      folders,
      allOrNone: false,
    });
    return {
      ok: true,
      restored: written,
      conflicts: [...new Set([...report.conflicts, ...conflicts])].sort(),
      skipped: report.skipped.sort(),
      not_undoable: [...report.not_undoable, ...refused].sort(),
    } as const;
  });
}

/** Reports the files that cannot be restored, with those that must stay because of them, and gives the other steps. */
async function withoutConflicts({ blobs, view, report, steps, entangled }: Restoration, folders: FolderRequests) {
  const current: Step[] = [];
  await forEachPaced(steps, (step) => {
    if (sameVersion(view.read(step.path).version, step.before)) current.push(step);
  });
  const possible = new Set(planSteps(view, current, folders).steps);
  const stuck = [...entangled, ...steps.filter((step) => !possible.has(step))];
  const held = halvesOfMoves([...possible], stuck, view, blobs);
  report.conflicts = [...report.conflicts, ...[...stuck, ...held].map(({ path }) => path)];
  return [...possible].filter((step) => !held.has(step));
}

function reversing(steps: readonly FolderStep[]): FolderRequests {
  const reversed = steps
    .filter(({ before, after }) => before !== after)
    .map(({ path, before, after }) => ({ path, before: after, after: before }));
  return {
    create: new Map(
      reversed.flatMap(({ path, before, after }) => (before === null && after !== null ? [[path, after]] : [])),
    ),
    remove: new Set(reversed.filter(({ after }) => after === null).map(({ path }) => path)),
    changeMode: reversed.filter(({ before, after }) => before !== null && after !== null),
  };
}

/** A file behind a link that now leads elsewhere only looks as if it were gone. */
const isBehindLink = (view: View, path: string) =>
  foldersOf(path).some((folder) => view.stat(folder)?.isSymbolicLink());

const isNamed = (path: string, paths: UndoSpec["paths"]) => paths?.some((named) => isAtOrUnder(path, named)) ?? true;

const chosen = (changes: readonly NetChange[], paths: UndoSpec["paths"]) =>
  changes.filter((change) => isChange(change) && isNamed(change.path, paths));
