import type { Blobs } from "../record/blobs.js";
import type { Step } from "../record/lines.js";
import type { Log } from "../record/log.js";
import { sameVersion, type Version } from "../tree/version.js";
import { mergeVersions } from "./merge.js";

/** All that a job did to one file. */
export interface NetChange {
  path: string;
  /** The file without the job's edits, but with those that others made between them. */
  before: Version;
  after: Version;
  byTool: boolean;
  byCommand: boolean;
  /** Format 1: matched by the project's ignore rules. */
  ignored: boolean;
  /** Format 1: it changed while a command ran, which a save by the user at that moment also looked like. */
  guessed: boolean;
  /** Someone edited the same lines between two of the job's edits, so neither's work can be taken out alone. */
  entangled: boolean;
  /** The saved contents from which this was worked out. */
  needs: Version[];
}

/** Sorted by path. Steps of unknown origin count only for the paths in `claimed`. */
export function netChanges(log: Log, blobs: Blobs, claimed?: ReadonlySet<string>): NetChange[] {
  return [...log.steps]
    .flatMap(
      ([path, steps]) => addUp(claimed?.has(path) ? steps : steps.filter(({ by }) => by !== "unknown"), blobs) ?? [],
    )
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

export const unattributedIn = (log: Log): string[] =>
  [...log.steps].flatMap(([path, steps]) => (steps.some(({ by }) => by === "unknown") ? path : [])).sort();

function addUp(steps: readonly Step[], blobs: Blobs): NetChange | undefined {
  const [first] = steps;
  if (!first) return undefined;
  const change: NetChange = {
    path: first.path,
    before: first.before,
    after: first.before,
    byTool: steps.some(({ by }) => by === "tool" || by === "both"),
    byCommand: steps.some(({ by }) => by !== "tool"),
    ignored: first.ignored ?? false,
    guessed: steps.some(({ by, ignored }) => by !== "tool" && ignored !== undefined),
    entangled: false,
    needs: [first.before],
  };
  for (const { before, after } of steps) {
    if (!sameVersion(change.after, before)) absorbOutsideEdit(change, before, blobs);
    change.after = after;
  }
  // A file that is no change in the end is so only as long as its merges can be repeated.
  if (change.needs.length > 1 || !sameVersion(change.before, change.after)) change.needs.push(change.after);
  else change.needs = [];
  return change;
}

export const isUndoable = ({ before, after }: NetChange, blobs: Blobs): boolean =>
  blobs.canRestore(before) && after?.type !== "unread";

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
