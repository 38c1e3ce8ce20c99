import type { Outcome } from "@understudy/base";
import type { FileChange } from "../change.js";
import { attempt } from "../record/attempt.js";
import { Blobs } from "../record/blobs.js";
import { readLog } from "../record/log.js";
import { isChange, isIgnoredOutput, type NetChange, netChanges } from "./net.js";
import { type FilePatch, patchOf, textOf } from "./patch.js";

export interface ChangeSet {
  /** Sorted by path. */
  changes: FileChange[];
  /** Changed after the job's process died, or by a checkout during a command. Undo restores them only by name. */
  unattributed: string[];
  /** A side is undefined when the file was absent, binary, too large or not saved. */
  versions(path: string): { before: string | undefined; after: string | undefined };
  /**
   * A unified diff that `git apply` accepts, for all files or those at or under `path`. Files that cannot be
   * shown, and ignored ones that a command wrote, are named in comment lines at the top. Nothing is masked.
   */
  diff(only?: { path?: string | undefined }): string;
  /** A line for each file, then the totals. Empty when nothing changed. */
  diffStat(): string;
}

/** What the journal in `folder` holds now. After a kill, call `recoverJournal` first. */
export function readChanges(folder: string): Promise<Outcome<ChangeSet>> {
  return attempt("damaged_record", "The job's changes could not be read", () => {
    const { steps } = readLog(folder);
    const blobs = new Blobs(folder);
    const unattributed = [...new Set(steps.filter((step) => step.by === "unknown").map((step) => step.path))].sort();
    return { ok: true, unattributed, ...describe(netChanges(steps, blobs).filter(isChange), blobs) } as const;
  });
}

export const isAtOrUnder = (path: string, folder: string): boolean =>
  folder === "." || path === folder || path.startsWith(`${folder}/`);

export const isUndoable = ({ before, after }: NetChange, blobs: Blobs): boolean =>
  blobs.canRestore(before) && after?.type !== "unread";

function describe(changes: readonly NetChange[], blobs: Blobs): Omit<ChangeSet, "unattributed"> {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const patches = new Map<NetChange, FilePatch | undefined>();
  const patchFor = (change: NetChange, asked?: string) => {
    if (isIgnoredOutput(change) && change.path !== asked) return undefined;
    if (!patches.has(change)) patches.set(change, patchOf(change, blobs));
    return patches.get(change);
  };
  return {
    changes: changes.map((change) => {
      const { path, byCommand, ignored } = change;
      return { path, kind: kindOf(change), byCommand, ignored, undoable: isUndoable(change, blobs) };
    }),
    versions(path) {
      const change = byPath.get(path);
      return { before: textOf(change?.before ?? null, blobs), after: textOf(change?.after ?? null, blobs) };
    },
    diff({ path = "." } = {}) {
      const chosen = changes.filter((change) => isAtOrUnder(change.path, path));
      const notes = chosen
        .filter((change) => !patchFor(change, path)?.text)
        .map((change) => `# ${kindOf(change)}, not shown (${whyHidden(change)}): ${nameOf(change)}\n`);
      return [...notes, ...chosen.map((change) => patchFor(change, path)?.text ?? "")].join("");
    },
    diffStat() {
      if (changes.length === 0) return "";
      const rows = changes.map((change) => {
        const patch = patchFor(change);
        return `${nameOf(change)} | ${patch ? `+${patch.insertions} -${patch.deletions}` : whyHidden(change)}`;
      });
      const sum = (key: "insertions" | "deletions") =>
        changes.reduce((n, change) => n + (patchFor(change)?.[key] ?? 0), 0);
      const files = changes.length === 1 ? "1 file" : `${changes.length} files`;
      return [...rows, `${files} changed, +${sum("insertions")} -${sum("deletions")}`].join("\n");
    },
  };
}

function kindOf({ before, after }: NetChange): FileChange["kind"] {
  if (before === null) return "created";
  return after === null ? "deleted" : "modified";
}

function whyHidden(change: NetChange): string {
  const { before, after } = change;
  if (before?.type === "unread" || after?.type === "unread") return "not saved";
  if (before?.type === "file" && after?.type === "file" && before.hash === after.hash) return "same content";
  return isIgnoredOutput(change) ? "ignored" : "binary or large";
}

/** A name with a line break in it must not start a line of its own. */
const nameOf = ({ path }: NetChange) => (/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);
