import { type Failure, failure, forEachPaced } from "@understudy/base";
import type { PathPolicy } from "@understudy/policy";
import { ancestorsOf, type Disk, openDisk } from "./disk.js";
import { mergeVersions } from "./read/merge.js";
import { isChange, isIgnoredOutput, type NetChange, netChanges } from "./read/net.js";
import { attempt } from "./record/attempt.js";
import { Blobs } from "./record/blobs.js";
import { appendToLog, readLog } from "./record/log.js";
import { sameVersion, type Version } from "./record/version.js";
import { inWorkingOrder, isBlocked, missingFolders, removeIfEmpty, type Swap, swapFile } from "./undo/swap.js";

export interface ApplySpec {
  /** The folder of the journal that recorded the job on its copy. */
  from: string;
  root: string;
  /** Where to record the application, so that `undoChanges` can undo it. A journal may go on from there. */
  folder: string;
  /** The policy of the job whose changes these are. */
  paths: PathPolicy;
}

export type ApplyOutcome =
  /** `skipped` are a command's changes outside the scope or to ignored files, and secrets. */
  | { ok: true; applied: string[]; skipped: string[] }
  /** Nothing was written. `conflicts` comes with the code `conflict`. */
  | (Failure & { conflicts?: string[] });

type Planned = Swap & { ignored: boolean };

const MAX_NAMED = 20;

/** Makes a job's changes in another tree, all or none, merged with the edits made there meanwhile. */
export function applyChanges({ from, root, folder, paths }: ApplySpec): Promise<ApplyOutcome> {
  return attempt("apply_failed", "The changes could not be applied", async (): Promise<ApplyOutcome> => {
    const disk = openDisk(root);
    const source = new Blobs(from);
    const blobs = new Blobs(folder);
    const changes = netChanges(readLog(from).steps, source).filter(isChange);
    const wanted = changes.filter((change) => isWanted(change, paths));
    const unsaved = wanted.filter(({ after }) => !source.canRestore(after)).map(({ path }) => path);
    if (unsaved.length > 0) {
      return failure("not_saved", `Nothing was applied: ${name(unsaved)} was too large to keep. Run the job in place.`);
    }
    const { swaps, conflicts } = await plan(wanted, disk, source, blobs);
    if (conflicts.length === 0) conflicts.push(...carryOut(swaps, disk, folder, blobs));
    if (conflicts.length > 0) {
      blobs.keepOnly(readLog(folder).steps.flatMap(({ before, after }) => [before, after]));
      const message = `Nothing was applied: ${name(conflicts)} changed here in a way that conflicts with the job's change. Resolve that and apply again, or discard the job.`;
      return { ...failure("conflict", message), conflicts };
    }
    const skipped = changes.filter((change) => !isWanted(change, paths)).map(({ path }) => path);
    return { ok: true, applied: swaps.map(({ path }) => path), skipped };
  });
}

function isWanted(change: NetChange, paths: PathPolicy): boolean {
  if (isIgnoredOutput(change)) return false;
  return (change.byTool ? paths.judgeRead(change.path) : paths.judgeWrite(change.path)).ok;
}

async function plan(changes: readonly NetChange[], disk: Disk, source: Blobs, blobs: Blobs) {
  const leaving = new Set(changes.filter(({ after }) => after === null).map(({ path }) => path));
  const swaps: Planned[] = [];
  const conflicts: string[] = [];
  await forEachPaced(changes, ({ path, before, after, ignored }) => {
    const now = disk.read(path);
    if (now.bytes && !sameVersion(now.version, before)) source.derive(now.bytes);
    const { version, clean } = mergeVersions(before, now.version, after, source);
    if (clean && sameVersion(version, now.version)) return;
    if (!clean || now.version?.type === "unread" || isBlocked(disk, path, leaving)) conflicts.push(path);
    else {
      if (now.bytes) blobs.save(now.bytes);
      copyContent(version, source, blobs);
      swaps.push({ path, from: now.version, to: version, ignored });
    }
  });
  return { swaps, conflicts };
}

function copyContent(version: Version, source: Blobs, blobs: Blobs): void {
  const bytes = version?.type === "file" ? source.read(version.hash) : undefined;
  if (bytes) blobs.save(bytes);
}

/**
 * Returns the file that changed at the last moment, if any. The record comes first, so that after a kill
 * an undo takes back the part that was written, and another apply completes it.
 */
function carryOut(swaps: readonly Planned[], disk: Disk, folder: string, blobs: Blobs): string[] {
  if (swaps.length === 0) return [];
  const createdFolders = missingFolders(disk, swaps);
  const record = (planned: readonly Planned[]) => {
    const steps = planned.map(({ path, from, to, ignored }) => ({
      path,
      before: from,
      after: to,
      by: "tool" as const,
      ignored,
    }));
    appendToLog(folder, { id: -1, steps, createdFolders });
  };
  const reversed = (swap: Planned) => ({ ...swap, from: swap.to, to: swap.from });
  record(swaps);
  const done: Planned[] = [];
  try {
    for (const swap of inWorkingOrder(swaps)) {
      if (!swapFile(disk.root, swap, blobs)) return [swap.path];
      done.push(swap);
    }
    removeIfEmpty(disk.root, new Set(swaps.flatMap(({ path, to }) => (to === null ? ancestorsOf(path) : []))));
    return [];
  } finally {
    if (done.length < swaps.length) {
      for (const swap of done.reverse()) swapFile(disk.root, reversed(swap), blobs);
      removeIfEmpty(disk.root, createdFolders);
      record(swaps.map(reversed));
    }
  }
}

function name(paths: readonly string[]): string {
  const named = paths.slice(0, MAX_NAMED).map((path) => JSON.stringify(path));
  return named.join(", ") + (paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "");
}
