import type { Outcome } from "@understudy/base";
import { catchFaults } from "../fault.js";
import { Blobs } from "../record/blobs.js";
import { type Log, readLog } from "../record/log.js";
import { isAtOrUnder } from "../tree/paths.js";
import type { Content, Tree } from "../tree/tree.js";
import type { Version } from "../tree/version.js";
import { isChange, isIgnoredOutput, isUndoable, type NetChange, netChanges, unattributedIn } from "./net.js";
import { type FilePatch, patchOf } from "./patch.js";
import { holdsChange } from "./presence.js";

/** One file that a job changed. A rename is a deletion and a creation. */
export interface FileChange {
  /** Relative to the workspace root, with `/`. */
  path: string;
  kind: "created" | "modified" | "deleted";
  /** A command wrote it, perhaps besides a tool. */
  byCommand: boolean;
  /** False when the old bytes were not saved, or are damaged. */
  undoable: boolean;
}

export interface ChangeSet {
  /** Sorted by path. An undo does not remove a change from here. */
  changes: FileChange[];
  /** The changed files that no undo has restored. After a killed apply, those that it had written. */
  standing: string[];
  /** The folders that were not there before, and that no undo has removed. */
  createdFolders: string[];
  /** In format 1: changed during a command, probably by someone else. Undo restores them only by name. */
  unattributed: string[];
  /** A side has no bytes when it is absent, a link, or was not saved. Both are absent for a path that did not change. */
  versions(path: string): { before: Content; after: Content };
  /** Undefined for a file that did not change, or cannot be shown as text. */
  lineCounts(path: string): { insertions: number; deletions: number } | undefined;
  /** The changed files whose change, or a part of it, is not in the tree. Further edits that keep it do not count. */
  missingFrom(tree: Tree): string[];
  /**
   * A unified diff that `git apply` accepts, for all files or those at or under `path`. What git could not apply comes
   * first, under comment lines: files that cannot be shown, and lines that are not UTF-8. Nothing is masked.
   */
  diff(only?: { path?: string | undefined }): string;
  /** The same for exactly one file, at no cost for the others. */
  diffOf(path: string): string;
  /** A line for each file, then the totals. Empty when nothing changed. */
  diffStat(): string;
}

/** What the journal in `folder` holds now, be it open or closed. Where there is no folder, nothing was written. */
export function readChanges(folder: string): Promise<Outcome<ChangeSet>> {
  return catchFaults("damaged_record", "The job's changes could not be read", () => {
    return { ok: true, ...describe(readLog(folder), new Blobs(folder)) } as const;
  });
}

function describe(log: Log, blobs: Blobs): ChangeSet {
  const changes = netChanges(log, blobs).filter(isChange);
  const byPath = new Map(changes.map((change) => [change.path, change]));
  const patches = new Map<NetChange, FilePatch | undefined>();
  const patchFor = (change: NetChange, asked?: string) => {
    if (isIgnoredOutput(change) && change.path !== asked) return undefined;
    if (!patches.has(change)) patches.set(change, patchOf(change, blobs));
    return patches.get(change);
  };
  function diffAmong(chosen: readonly NetChange[], asked: string): string {
    const notes: string[] = [];
    const applicable: string[] = [];
    for (const change of chosen) {
      const { text, caveat } = patchFor(change, asked) ?? {};
      if (caveat) notes.push(`# ${kindOf(change)}, not for git apply (${caveat}): ${quoted(change)}\n${text}`);
      else if (text) applicable.push(text);
      else notes.push(`# ${kindOf(change)}, not shown (${whyHidden(change, blobs)}): ${quoted(change)}\n`);
    }
    return [...notes, ...applicable].join("");
  }
  const contentOf = (version: Version = null): Content => {
    const bytes = blobs.read(version);
    return { version, ...(bytes && { bytes }) };
  };
  return {
    changes: changes.map((change) => {
      const { path, byCommand } = change;
      return { path, kind: kindOf(change), byCommand, undoable: isUndoable(change, blobs) };
    }),
    standing: [...byPath.keys()].filter((path) => !log.undone.has(path)),
    createdFolders: [...log.folders.values()]
      .filter(({ path, before, after }) => before === null && after !== null && !log.undoneFolders.has(path))
      .map(({ path }) => path),
    unattributed: unattributedIn(log),
    versions: (path) => ({ before: contentOf(byPath.get(path)?.before), after: contentOf(byPath.get(path)?.after) }),
    lineCounts(path) {
      const change = byPath.get(path);
      const patch = change && patchFor(change, path);
      return patch && { insertions: patch.insertions, deletions: patch.deletions };
    },
    missingFrom(tree) {
      const view = tree.editor.view();
      return changes.filter((change) => !holdsChange(view.read(change.path), change, blobs)).map(({ path }) => path);
    },
    diff: ({ path = "." } = {}) =>
      diffAmong(
        changes.filter((change) => isAtOrUnder(change.path, path)),
        path,
      ),
    diffOf: (path) => diffAmong([byPath.get(path) ?? []].flat(), path),
    diffStat() {
      if (changes.length === 0) return "";
      const rows = changes.map((change) => {
        const patch = patchFor(change);
        return `${quoted(change)} | ${patch ? `+${patch.insertions} -${patch.deletions}` : whyHidden(change, blobs)}`;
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

function whyHidden(change: NetChange, blobs: Blobs): string {
  const { before, after } = change;
  if (before?.type === "unread" || after?.type === "unread") return "not saved";
  if (before?.type === "file" && after?.type === "file" && before.hash === after.hash) return "same content";
  if (isIgnoredOutput(change)) return "ignored";
  return blobs.canRestore(before) && blobs.canRestore(after) ? "binary or large" : "saved content missing or damaged";
}

/** A name with a line break in it must not start a line of its own. */
const quoted = ({ path }: NetChange) => (/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);
