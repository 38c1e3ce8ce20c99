import { foldersAbove, parentOf } from "../../project/project.js";
import { closest } from "./ancestors.js";
import type { Leftovers } from "./overrides.js";
import type { Project } from "./project.js";
import type { Repositories } from "./repositories.js";
import { isFolder, type Stamp } from "./stamp.js";

interface Beneath {
  /** Of the entry in the patch or the project. */
  stampBeneath(path: string): Stamp | undefined;
  project: Pick<Project, "treatmentOf">;
  repositories: Pick<Repositories, "holds">;
}

/** Drops the leftovers that the patch or the project has overtaken. Gives the paths whose own entry there changed. */
export function dropLapsed(leftovers: Leftovers, changed: readonly string[], beneath: Beneath): string[] {
  const { stampBeneath, project, repositories } = beneath;
  const isFileAt = (path: string) => {
    const stamp = leftovers.has(path) ? leftovers.get(path)?.stamp : stampBeneath(path);
    return stamp !== undefined && !isFolder(stamp) && project.treatmentOf(path) !== "lent";
  };
  const lapsed: string[] = [];
  for (const [path, leftover] of leftovers) {
    if (leftover.beneath === stampBeneath(path) && !repositories.holds(path)) continue;
    leftovers.delete(path);
    lapsed.push(path);
  }
  // A leftover file gives way to something new below its path.
  for (const path of changed) {
    if (leftovers.size === 0 || leftovers.has(path) || !stampBeneath(path)) continue;
    leftovers.delete(closest(parentOf(path), (at) => leftovers.has(at) && isFileAt(at)) ?? "");
  }
  // No leftover can lie below what is a file now.
  const blocked = new Map<string, boolean>();
  for (const [path, { stamp }] of leftovers) {
    const folder = parentOf(path);
    if (!blocked.has(folder)) blocked.set(folder, closest(folder, isFileAt) !== undefined);
    if (stamp && blocked.get(folder)) leftovers.delete(path);
  }
  return lapsed;
}

/** A folder that a command made only for these paths goes with them. */
export function dropWithFolders(leftovers: Leftovers, paths: readonly string[]): void {
  for (const path of paths) leftovers.delete(path);
  const emptied = new Set(paths.flatMap(foldersAbove).filter((folder) => leftovers.has(folder)));
  if (emptied.size === 0) return;
  const inUse = new Set<string>();
  for (const [path, { stamp }] of leftovers) {
    if (stamp && !emptied.has(path)) for (const folder of foldersAbove(path)) inUse.add(folder);
  }
  for (const folder of emptied)
    if (!inUse.has(folder) && isFolder(leftovers.get(folder)?.stamp)) leftovers.delete(folder);
}
