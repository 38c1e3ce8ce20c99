import type { Blobs } from "../record/blobs.js";
import type { Step } from "../record/log.js";
import { sameVersion, type Version } from "../record/version.js";
import { mergeVersions } from "./merge.js";

/** All that a job did to one file. */
export interface NetChange {
  path: string;
  /** The file without the job's edits, but with those that others made between them. */
  before: Version;
  after: Version;
  byTool: boolean;
  byCommand: boolean;
  ignored: boolean;
  /** Someone edited the same lines between two of the job's edits, so neither's work can be taken out alone. */
  entangled: boolean;
  /** The saved contents from which this was worked out. */
  needs: Version[];
}

/** Sorted by path. Steps of unknown origin count only for the paths in `claimed`. */
export function netChanges(steps: readonly Step[], blobs: Blobs, claimed?: ReadonlySet<string>): NetChange[] {
  const changes = new Map<string, NetChange>();
  for (const { path, before, after, by, ignored } of steps) {
    if (by === "unknown" && !claimed?.has(path)) continue;
    const change = changes.get(path) ?? {
      path,
      before,
      after: before,
      byTool: false,
      byCommand: false,
      ignored,
      entangled: false,
      needs: [before],
    };
    if (!sameVersion(change.after, before)) absorbOutsideEdit(change, before, blobs);
    changes.set(path, {
      ...change,
      after,
      byTool: change.byTool || by === "tool",
      byCommand: change.byCommand || by !== "tool",
    });
  }
  const all = [...changes.values()];
  // A file that is no change in the end is so only as long as its merges can be repeated.
  for (const change of all) {
    if (change.needs.length > 1 || !sameVersion(change.before, change.after)) change.needs.push(change.after);
    else change.needs = [];
  }
  return all.sort((a, b) => (a.path < b.path ? -1 : 1));
}

export const isChange = ({ before, after, entangled }: NetChange): boolean => entangled || !sameVersion(before, after);

/** Takes the job's edits so far out of the file as someone else left it. */
function absorbOutsideEdit(change: NetChange, found: Version, blobs: Blobs): void {
  const { version, clean } = mergeVersions(change.after, found, change.before, blobs);
  change.needs.push(change.after, found);
  change.entangled ||= !clean;
  // A file that the job created stays its creation, and one that it deleted had a past.
  if (clean || (change.before !== null && version !== null)) change.before = version;
}

export const isIgnoredOutput = ({ ignored, byTool }: NetChange): boolean => ignored && !byTool;
