import { entryAt } from "@understudy/base";
import { parentOf } from "../../project/project.js";
import type { Patch } from "../layer.js";
import { closest } from "./ancestors.js";
import { isFolder, PLAIN_FOLDER, type Stamp, stampOf } from "./stamp.js";

/** What a path shows in the place of the project's own entry. Without a stamp, nothing. */
export type Override = Patched | Leftover;

export interface Patched {
  source: "patch";
  stamp?: Stamp;
  file: string | null;
}

export interface Leftover {
  source: "command";
  stamp?: Stamp;
  /** What the patch or the project had at this path. The leftover lapses when that changes. */
  beneath: Stamp | undefined;
  /** Where its bytes are kept while another layer has the mirror. */
  shelved?: string;
  /** More than one layer has it, so its bytes must outlast what a command does to them. */
  isShared?: boolean;
  /** It differs from what is beneath only in its times. */
  isOnlyTouched?: boolean;
}

/** A layer's leftovers by path, its ancestors' included. */
export type Leftovers = Map<string, Leftover>;

/** An entry that is as it was in `before` stays the same object. */
export function readPatch(patch: Patch, before: ReadonlyMap<string, Patched>): Map<string, Patched> {
  return new Map(
    [...patch].map(([path, file]) => {
      const stats = file === null ? undefined : entryAt(file);
      const stamp = stats && stampOf(stats);
      const known = before.get(path);
      return [path, known?.file === file && known.stamp === stamp ? known : { source: "patch", stamp, file }];
    }),
  );
}

/** A file or link, which leaves no place for anything below its path. */
export const isCovering = (override: Override | undefined): boolean =>
  override?.stamp !== undefined && !isFolder(override.stamp);

/** What the mirror should hold, with these overrides on top of what lies beneath. */
export function stack(overrides: ReadonlyMap<string, Override>, beneath: (path: string) => Stamp | undefined) {
  const neededFolders = new Set<string>();
  for (const [path, { stamp }] of overrides) {
    for (let at = parentOf(path); stamp && at && !neededFolders.has(at); at = parentOf(at)) neededFolders.add(at);
  }
  const isCovered = (path: string) =>
    overrides.size > 0 && closest(parentOf(path), (folder) => isCovering(overrides.get(folder))) !== undefined;
  return (path: string): Stamp | undefined => {
    if (isCovered(path)) return undefined;
    const override = overrides.get(path);
    const stamp = override ? override.stamp : beneath(path);
    return neededFolders.has(path) && !isFolder(stamp) && !isCovering(override) ? PLAIN_FOLDER : stamp;
  };
}
