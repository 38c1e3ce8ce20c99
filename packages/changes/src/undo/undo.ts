import { failure, forEachPaced, isSystemError, type Outcome } from "@understudy/base";
import { ancestorsOf, Disk, openDisk } from "../disk.js";
import { isAtOrUnder, isUndoable } from "../read/change-set.js";
import { isChange, type NetChange, netChanges } from "../read/net.js";
import { attempt } from "../record/attempt.js";
import { Blobs } from "../record/blobs.js";
import { appendToLog, type Log, readLog } from "../record/log.js";
import { sameVersion } from "../record/version.js";
import { inWorkingOrder, isBlocked, missingFolders, removeIfEmpty, type Swap, swapFile } from "./swap.js";

export interface UndoSpec {
  /** The journal's folder. */
  folder: string;
  root: string;
  inScope(path: string): boolean;
  /** Only these files, or the files in these folders, relative to the root. Naming one overrides `skipped`. */
  paths?: readonly string[] | undefined;
}

/** A file that is already as it should be is in none of the lists. */
export interface UndoReport {
  restored: string[];
  /** Changed by someone else since, and left untouched. */
  conflicts: string[];
  /** Perhaps not the job's work, and restored only when named. */
  skipped: string[];
  not_undoable: string[];
}

/** Puts back what the job changed, in each file that is still as the job left it. */
export function undoChanges(spec: UndoSpec): Promise<Outcome<UndoReport>> {
  return restore(spec, "undo", async (log, blobs, report) => {
    const { folder, root, inScope, paths } = spec;
    const doubtful = new Set(log.steps.filter((step) => step.by === "unknown").map((step) => step.path));
    const changes = chosen(netChanges(log.steps, blobs, paths && doubtful), paths);
    const disk = new Disk(root);
    const swaps: Swap[] = [];
    await forEachPaced(changes, (change) => {
      const { path, before, after } = change;
      const isDoubtful = change.byCommand && !inScope(path) && !paths;
      if (!isUndoable(change, blobs)) report.not_undoable.push(path);
      else if (change.entangled) report.conflicts.push(path);
      else if (sameVersion(disk.read(path).version, before)) {
        // A file behind a link that now leads elsewhere only looks as if it were gone.
        if (before === null && !log.undone.has(path) && isBlocked(disk, path)) report.conflicts.push(path);
      } else if (isDoubtful) report.skipped.push(path);
      else swaps.push({ path, from: after, to: before });
    });
    const listed = new Set(changes.map(({ path }) => path));
    if (!paths) report.skipped = [...report.skipped, ...[...doubtful].filter((path) => !listed.has(path))];
    const possible = swaps.filter(({ path, from }) => sameVersion(disk.read(path).version, from));
    if (possible.length > 0) {
      appendToLog(folder, { undone: possible.map(({ path }) => path), createdFolders: missingFolders(disk, possible) });
    }
    await swapAll(root, swaps, blobs, report);
    const holders = new Set([...report.restored, ...log.undone].flatMap(ancestorsOf));
    const isOurs = (created: string) => holders.has(created) || (!paths && inScope(created));
    removeIfEmpty(root, [...log.createdFolders].filter(isOurs));
  });
}

/** Brings back what an undo took away, in each file that is still as the undo left it. */
export function redoChanges(spec: UndoSpec): Promise<Outcome<UndoReport>> {
  return restore(spec, "redo", async (log, blobs, report) => {
    const { folder, root, paths } = spec;
    const disk = new Disk(root);
    const own = new Map(netChanges(log.steps, blobs).map((change) => [change.path, change]));
    const swaps: Swap[] = [];
    await forEachPaced(chosen(netChanges(log.steps, blobs, log.undone), paths), (claimed) => {
      const { path } = claimed;
      const now = disk.read(path).version;
      if (!log.undone.has(path) || sameVersion(now, claimed.after)) return;
      // The undo may or may not have included the steps of unknown origin.
      const { before, after } = sameVersion(now, claimed.before) ? claimed : (own.get(path) ?? claimed);
      if (!sameVersion(now, after)) swaps.push({ path, from: before, to: after });
    });
    await swapAll(root, swaps, blobs, report);
    if (report.restored.length > 0) appendToLog(folder, { redone: report.restored });
    const holders = new Set(report.restored.flatMap(ancestorsOf));
    removeIfEmpty(
      root,
      [...log.foldersOfUndo].filter((created) => holders.has(created)),
    );
  });
}

function restore(
  { folder, root, paths }: UndoSpec,
  action: string,
  work: (log: Log, blobs: Blobs, report: UndoReport) => Promise<void>,
): Promise<Outcome<UndoReport>> {
  return attempt(`${action}_failed`, `The ${action} stopped part of the way, and can be repeated`, async () => {
    openDisk(root);
    const log = readLog(folder);
    const known = new Set([".", ...log.steps.flatMap(({ path }) => [path, ...ancestorsOf(path)])]);
    const unknown = paths?.find((path) => !known.has(path));
    if (unknown !== undefined) {
      return failure("not_changed", `The job did not change ${JSON.stringify(unknown)}. Name paths from its result.`);
    }
    const report: UndoReport = { restored: [], conflicts: [], skipped: [], not_undoable: [] };
    await work(log, new Blobs(folder), report);
    for (const list of Object.values(report)) list.sort();
    return { ok: true, ...report } as const;
  });
}

const chosen = (changes: readonly NetChange[], paths: UndoSpec["paths"]) =>
  changes.filter((change) => isChange(change) && (paths?.some((named) => isAtOrUnder(change.path, named)) ?? true));

function swapAll(root: string, swaps: readonly Swap[], blobs: Blobs, report: UndoReport): Promise<void> {
  return forEachPaced(inWorkingOrder(swaps), (swap) => {
    try {
      if (swapFile(root, swap, blobs)) report.restored.push(swap.path);
      else if (swap.to?.type === "file" && !blobs.read(swap.to.hash)) report.not_undoable.push(swap.path);
      else report.conflicts.push(swap.path);
    } catch (error) {
      // One read-only folder must not hold up the other files.
      if (!isSystemError(error) || (error.code !== "EACCES" && error.code !== "EPERM")) throw error;
      report.not_undoable.push(swap.path);
    }
  });
}
