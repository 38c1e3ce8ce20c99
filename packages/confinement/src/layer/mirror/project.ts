import { statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { entryAt, fieldsOf, findGit, isWithin, namesIn, relativeName, runGit } from "@understudy/base";
import { nameOf, parentOf } from "../../project/project.js";
import { gitFoldersOf } from "../../project/repository.js";
import { closest } from "./ancestors.js";
import { canClone } from "./clone.js";
import { findIgnored } from "./ignored.js";
import { chooseLarge, type Large, type Treatment, treatmentWithin } from "./lending.js";
import type { MirrorRecord, Slot } from "./slot.js";
import { createSnapshot, type Snapshot } from "./snapshot.js";
import { COPY_LIMITS, type MirrorSpec } from "./spec.js";
import { isFile, isFolder, isLink, sizeOf } from "./stamp.js";

const VCS_FOLDERS = [".git", ".hg", ".svn", ".jj", ".bzr"];
/** Most of a Cargo build's size. It names the original, and rustc complains of a copy that lacks some of it. */
const RUSTC_STATE = /(?:^|\/)target\/(?:[^/]+\/)?(?:debug|release)\/incremental$/;
/** Sizes are weighed again when this share of a limit arrives at once. */
const WORTH_WEIGHING = 1 / 20;
/** Of the free space, what large entries may take where they cannot be lent. */
const SPARE_DISK_SHARE = 1 / 2;

/** The user's tree, and what the mirror takes of it. */
export interface Project {
  snapshot: Snapshot;
  /** Gives the paths whose entry or treatment has changed. Nothing that holds a path of `patched` is lent. */
  refresh(patched: Iterable<string>): Promise<Set<string>>;
  treatmentOf(path: string): Treatment;
  /** The files and folders that commands must be able to read in the original. */
  lent(): string[];
  large(): MirrorRecord["large"];
}

export function openProject(spec: MirrorSpec, slot: Slot): Project {
  const { top, copyLimits = COPY_LIMITS } = spec;
  const ownState = [dirname(spec.mirrorsFolder), dirname(spec.jobFolder)]
    .filter((folder) => isWithin(folder, top))
    .map((folder) => relativeName(top, folder));
  const large = new Map(slot.record?.large);
  const snapshot = createSnapshot(
    {
      root: top,
      marker: join(slot.shelf, "project-marker"),
      skippedNames: VCS_FOLDERS,
      enters: (folder) => treatment(folder, "d") === "copied",
      isLive: true,
    },
    slot.record?.project,
  );
  let isFirstLook = true;
  /** With their folders. They are the project's own, such as a test's fixtures. */
  let trackedBytecode = new Set<string>();
  let indexTime: number | undefined;

  function treatment(path: string, stamp: string | undefined): Treatment {
    if (!stamp || !(isFile(stamp) || isFolder(stamp) || isLink(stamp))) return "omitted";
    if (VCS_FOLDERS.includes(nameOf(path)) || ownState.includes(path) || RUSTC_STATE.test(path)) return "omitted";
    // Bytecode is trusted by its source's size and second, and pytest's names the original.
    const isBytecode = nameOf(path) === "__pycache__" || nameOf(parentOf(path)) === "__pycache__";
    const isInstalled = path.includes("/site-packages/") && !path.includes("-pytest-");
    if (isBytecode && !isInstalled && !trackedBytecode.has(path)) return "omitted";
    const around = large.size > 0 ? closest(path, (at) => large.has(at)) : undefined;
    if (around === undefined) return "copied";
    return large.get(around)?.treatment === "lent" ? treatmentWithin(around, path, stamp, spec) : "omitted";
  }

  const changeTimeOf = (path: string) => entryAt(join(top, path))?.ctimeMs ?? 0;

  function markLarge([path, treatment]: Large): string {
    large.set(path, { treatment, changedMs: changeTimeOf(path) });
    return path;
  }

  /** An entry that has changed may be small now, or source on another branch. What is lent is at least up to date. */
  function unmarkChanged(): string[] {
    const paths = [...large].flatMap(([path, { treatment, changedMs }]) =>
      (isFirstLook || treatment === "omitted") && changeTimeOf(path) !== changedMs ? path : [],
    );
    for (const path of paths) large.delete(path);
    return paths;
  }

  /** Gives the folders in which other files are tracked than before. */
  async function noteTrackedBytecode(): Promise<string[]> {
    const gitFolder = gitFoldersOf(top)?.own;
    const [formerTime, former] = [indexTime, trackedBytecode];
    const time = gitFolder ? entryAt(join(gitFolder, "index"))?.ctimeMs : undefined;
    const git = time !== formerTime && snapshot.named("__pycache__").length > 0 && findGit(top, spec.env);
    if (!git) return [];
    indexTime = time;
    const listed = await runGit(git, ["ls-files", "-z", "--recurse-submodules", "--", "*__pycache__/*"]);
    trackedBytecode = new Set(fieldsOf(listed ?? "").flatMap((path) => [path, parentOf(path)]));
    const differing = [...former, ...trackedBytecode].filter((path) => former.has(path) !== trackedBytecode.has(path));
    return [...new Set(differing.map(parentOf))].filter((folder) => nameOf(folder) === "__pycache__");
  }

  /** Gives the entries that it found too large. */
  async function weigh(changed: ReadonlySet<string>): Promise<string[]> {
    let bytes = 0;
    for (const path of changed) bytes += sizeOf(snapshot.get(path) ?? "d 0 0");
    if (Math.max(bytes / copyLimits.bytes, changed.size / copyLimits.entries) < WORTH_WEIGHING) return [];
    const all = snapshot.below("");
    const found = await findIgnored(all, snapshot, spec);
    const ignored = [...found].filter(
      (path) => snapshot.get(path) && !closest(parentOf(path), (at) => found.has(at)) && !large.has(path),
    );
    const sample = all.find((path) => isFile(snapshot.get(path)) && sizeOf(snapshot.get(path) ?? "") > 0);
    const isClonable = sample !== undefined && canClone(join(top, sample), slot.shelf);
    const limits = isClonable ? { ...copyLimits, bytes: Number.POSITIVE_INFINITY } : copyLimits;
    const disk = statfsSync(slot.shelf);
    let room = disk.bavail * disk.bsize * SPARE_DISK_SHARE;
    const reserveRoom = (path: string, size: number) => {
      const needed = isClonable || !changed.has(path) ? 0 : size;
      if (needed > room) return false;
      room -= needed;
      return true;
    };
    return chooseLarge(ignored, { project: snapshot, limits, spec, reserveRoom }).map(markLarge);
  }

  return {
    snapshot,
    async refresh(patched) {
      const changed = new Set<string>();
      const look = async (isThorough: boolean, reclassified: readonly string[]) => {
        const unsearched = [...ownState, ...large.keys()];
        for (const path of (await snapshot.refresh({ isThorough, unsearched })).keys()) changed.add(path);
        for (const path of reclassified.flatMap((each) => [each, ...snapshot.below(each)])) changed.add(path);
      };
      const unmarked = unmarkChanged();
      await look(isFirstLook || unmarked.length > 0, unmarked);
      isFirstLook = false;
      const retracked = await noteTrackedBytecode();
      if (retracked.length > 0) await look(true, retracked);
      for (const path of large.keys()) if (!snapshot.get(path)) large.delete(path);
      const marked = await weigh(changed);
      if (marked.length > 0) await look(true, marked);
      // A patched file needs real folders above it, so what lies beside them is lent instead.
      for (const path of patched) {
        for (let around = closest(path, (at) => large.has(at)); around; around = closest(path, (at) => large.has(at))) {
          if (large.get(around)?.treatment === "omitted") break;
          large.delete(around);
          for (const folder of foldersIn(top, around)) markLarge([folder, "lent"]);
          await look(true, [around]);
        }
      }
      return changed;
    },
    treatmentOf: (path) => treatment(path, snapshot.get(path)),
    lent: () => [...large].flatMap(([path, { treatment }]) => (treatment === "lent" ? path : [])),
    large: () => [...large],
  };
}

const foldersIn = (top: string, folder: string): string[] =>
  namesIn(join(top, folder))
    .map((name) => `${folder}/${name}`)
    .filter((path) => entryAt(join(top, path))?.isDirectory());
