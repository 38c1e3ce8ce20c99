import { readlinkSync, writeFileSync } from "node:fs";
import { forEachPaced, isSystemError } from "@understudy/base";
import { nameOf, parentOf } from "../../project/project.js";
import type { Patch } from "../layer.js";
import { liesIn } from "./ancestors.js";
import { cloneInBulk } from "./clone.js";
import { copyEntry, link, writeMoved } from "./copy.js";
import { isInstalled, relocateGenerated } from "./generated.js";
import { findIgnored } from "./ignored.js";
import { dropLapsed } from "./leftovers.js";
import { type Move, relocateLink } from "./move.js";
import {
  isCovering,
  type Leftover,
  type Leftovers,
  type Override,
  type Patched,
  readPatch,
  stack,
} from "./overrides.js";
import type { Project } from "./project.js";
import type { Repositories } from "./repositories.js";
import { createShelf } from "./shelf.js";
import type { Slot } from "./slot.js";
import type { MirrorSpec } from "./spec.js";
import { isFile, isFolder, isLink, modeOf, type Stamp, timeOf } from "./stamp.js";
import { renewTimes } from "./times.js";
import type { Tree } from "./tree.js";

/** The user may remove, replace or close a file while it is being copied. */
const GONE = ["ENOENT", "ENOTDIR", "EISDIR", "EINVAL", "EACCES", "EPERM"];

export interface MirrorParts {
  spec: MirrorSpec;
  slot: Slot;
  project: Project;
  tree: Tree;
  repositories: Repositories;
  /** Absent when the mirror is mounted at the project's path. */
  move?: Move;
}

export interface Wanted {
  patch: Patch;
  removedFolders: readonly string[];
  hidden: ReadonlySet<string>;
  /** Those that have lapsed are dropped from it. */
  leftovers: Leftovers;
  /** Whether any open layer still has this leftover. */
  isKept(path: string, leftover: Override): boolean;
}

interface FileFacts {
  isGenerated: boolean;
  /** The mirror has a plain copy already. */
  isCloned: boolean;
}

/** Makes the mirror show the project, then a patch, then one layer's leftovers. */
export interface Sync {
  /** Takes the paths that have changed in the project. */
  plan(wanted: Wanted, changed: Set<string>): void;
  /** Gives the paths that it wrote or removed. If it is stopped or fails, the next call does the rest. */
  show(wanted: Wanted, signal?: AbortSignal): Promise<string[]>;
  /** Takes what a command left at a path. Undefined when it removed what an earlier one had made. */
  noteLeftover(path: string, leftover: Leftover | undefined): void;
  /** The entry of the patch or the project. */
  beneath(path: string): { stamp?: Stamp; file: string | null };
  /** Takes paths at which the mirror may hold anything. */
  distrust(paths: Iterable<string>): void;
  /** Takes paths whose content is about to change for a layer that may have built from them. */
  renew(paths: Iterable<string>): void;
  /** Where the mirror differs from a fresh copy of the project. */
  stale(): string[];
  hidden(): string[];
}

export function createSync({ spec, slot, project, tree, repositories, move }: MirrorParts): Sync {
  const shelf = createShelf(slot.shelf);
  /** What the mirror shows in the place of the project's entries. */
  const shown = new Map<string, Override>();
  /** Where the mirror may not hold what it should. */
  const pending = new Set(slot.record?.stale);
  /** Pending again at the next command: what another path's override displaces, and files that could not be read just now. */
  const postponed = new Set<string>();
  /** Paths whose content has changed during this job. Until then a copy has the time of its original. */
  const renewed = new Set<string>();
  let hidden: ReadonlySet<string> = new Set(slot.record?.hidden);
  let patched = new Map<string, Patched>();
  let hasShown = false;

  function beneath(path: string) {
    if (liesIn(path, hidden)) return { file: null };
    const isTaken = project.treatmentOf(path) !== "omitted";
    return (
      patched.get(path) ?? { stamp: isTaken ? project.snapshot.get(path) : undefined, file: `${spec.top}/${path}` }
    );
  }

  const distrust = (paths: Iterable<string>) => {
    for (const path of paths) pending.add(path);
  };

  /** Marks where the mirror shows another override than it should, and shelves what another layer will need. */
  async function takeDown(overrides: ReadonlyMap<string, Override>, { isKept }: Wanted): Promise<void> {
    await forEachPaced(shown, ([path, override]) => {
      const isLeaving = overrides.get(path) !== override;
      const hasBytes = override.source === "command" && override.stamp && !isFolder(override.stamp);
      if (hasBytes && !override.shelved && (isLeaving ? isKept(path, override) : override.isShared)) {
        shelf.store(override, tree.locate(path), isLeaving);
        tree.noteAll(path);
      }
      if (!isLeaving) return;
      shown.delete(path);
      pending.add(path);
    });
    for (const [path, override] of overrides) if (shown.get(path) !== override) pending.add(path);
  }

  function write(path: string, stamp: Stamp, override: Override | undefined, file: FileFacts): void {
    const from = beneath(path).file ?? "";
    const isLent = !override && project.treatmentOf(path) === "lent";
    if (isFolder(stamp) && (!isLent || spec.mounts)) {
      tree.makeFolder(path, modeOf(stamp));
      return;
    }
    try {
      const isRelocated = move && file.isGenerated && isFile(stamp) && !isLent;
      const moved = isRelocated ? relocateGenerated(path, stamp, move, project.snapshot) : undefined;
      if (file.isCloned && moved === undefined) return;
      tree.put(path, (to) => {
        if (override?.source === "command") shelf.restore(override, to);
        else if (isLent && spec.mounts) writeFileSync(to, "");
        else if (isLent) link(from, from, to);
        else if (move && isLink(stamp)) link(relocateLink(path, readlinkSync(from), move), from, to);
        else if (moved) writeMoved(to, moved, stamp);
        else if (moved !== null) copyEntry(from, to, stamp);
      });
    } catch (error) {
      if (override || !isSystemError(error) || !GONE.includes(error.code)) throw error;
      tree.remove(path);
      postponed.add(path);
    }
  }

  async function settlePending(
    overrides: ReadonlyMap<string, Override>,
    { removedFolders }: Wanted,
    signal?: AbortSignal,
  ): Promise<string[]> {
    const stampAt = stack(overrides, (path) => beneath(path).stamp);
    // An override also displaces the folder that was in its place, or a file that was in the place of its folder.
    const seen = new Set<string>();
    for (const path of [...pending]) {
      if (isCovering(overrides.get(path))) distrust(project.snapshot.below(path));
      for (let folder = parentOf(path); folder && !seen.has(folder); folder = parentOf(folder)) {
        seen.add(folder);
        if (tree.hasFolder(folder) !== isFolder(stampAt(folder))) pending.add(folder);
      }
    }
    const paths = [...pending].filter((path) => !shown.has(path) && !repositories.noteChange(path)).sort();
    const fromProject = paths.filter((path) => !overrides.has(path) && isFile(stampAt(path)) && !isInstalled(path));
    const needsIgnored = move !== undefined || hasShown;
    const ignored = await findIgnored(needsIgnored ? fromProject : [], project.snapshot, spec);
    const isGenerated = (path: string) => !overrides.has(path) && (isInstalled(path) || liesIn(path, ignored));

    // Removals go first and deepest first, so that a folder is empty when its turn comes.
    await forEachPaced(paths.toReversed(), (path) => {
      signal?.throwIfAborted();
      if (stampAt(path) || !tree.snapshot.get(path)) return;
      if (!tree.hasFolder(path)) tree.remove(path);
      else if (repositories.holds(`${path}/.git`)) tree.remove(`${path}/.git`);
      let folder = tree.hasFolder(path) ? path : parentOf(path);
      while (!stampAt(folder) && tree.removeIfEmpty(folder)) folder = parentOf(folder);
    });
    const isCopied = (path: string) =>
      !overrides.has(path) && stampAt(path) !== undefined && project.treatmentOf(path) === "copied";
    const cloned = await cloneInBulk(paths, { top: spec.top, project: project.snapshot, tree, isCopied, signal });
    await forEachPaced(paths, (path) => {
      signal?.throwIfAborted();
      const [stamp, override] = [stampAt(path), overrides.get(path)];
      if (stamp) write(path, stamp, override, { isGenerated: isGenerated(path), isCloned: cloned.has(path) });
      if (override) shown.set(path, override);
      else if (stamp !== beneath(path).stamp) postponed.add(path);
    });
    await forEachPaced(removedFolders.toSorted().reverse(), (folder) => {
      if (!overrides.has(folder) && tree.removeIfEmpty(folder)) postponed.add(folder);
    });

    // Build output keeps its own time: with a new one it would pass for up to date.
    for (const path of paths) if (isGenerated(path)) renewed.delete(path);
    const hasNewOutput = fromProject.some(isGenerated);
    const sources = [...renewed]
      .filter((path) => overrides.get(path)?.source !== "command")
      .map((path) => ({ path, timeMs: timeOf(beneath(path).stamp ?? ""), isPatched: patched.has(path) }));
    renewTimes(tree, sources, (path) => pending.has(path) || (hasNewOutput && patched.has(path)));
    pending.clear();
    distrust(postponed);
    postponed.clear();
    return paths;
  }

  return {
    noteLeftover(path, leftover) {
      if (leftover) shown.set(path, leftover);
      // A patch may be hiding the project's entry, which must return when the patch goes.
      else if (shown.delete(path) && project.snapshot.get(path)) pending.add(path);
    },
    beneath,
    distrust,
    renew(paths) {
      for (const path of paths) renewed.add(path);
    },
    stale: () => [...new Set([...pending, ...shown.keys(), ...renewed])],
    hidden: () => [...hidden],
    plan(wanted, changed) {
      repositories.discover(changed);
      for (const path of [...hidden, ...wanted.hidden]) {
        if (hidden.has(path) === wanted.hidden.has(path)) continue;
        for (const each of [path, ...project.snapshot.below(path)]) changed.add(each);
      }
      hidden = wanted.hidden;
      patched = readPatch(wanted.patch, patched);
      for (const path of patched.keys()) if (liesIn(path, hidden)) patched.delete(path);
      for (const path of changed) if (nameOf(path) !== ".git") pending.add(path);
      for (const path of [...(hasShown ? changed : []), ...patched.keys()]) renewed.add(path);
      const stampBeneath = (path: string) => beneath(path).stamp;
      const lapsed = dropLapsed(wanted.leftovers, [...changed, ...patched.keys()], {
        stampBeneath,
        project,
        repositories,
      });
      for (const path of lapsed) renewed.add(path);
    },
    async show(wanted, signal) {
      const overrides = new Map<string, Override>([...patched, ...wanted.leftovers]);
      await takeDown(overrides, wanted);
      const paths = await settlePending(overrides, wanted, signal);
      hasShown = true;
      return paths;
    },
  };
}
