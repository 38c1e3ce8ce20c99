import { createCallOrder, failure, type Outcome } from "@understudy/base";
import { catchFaults, namePaths } from "../fault.js";
import { CHANGE_LIMITS } from "../limits.js";
import { Blobs } from "../record/blobs.js";
import type { Step } from "../record/lines.js";
import { requireRoot } from "../tree/folder.js";
import { isTreePath } from "../tree/paths.js";
import type { Tree, Write } from "../tree/tree.js";
import { versionOf } from "../tree/version.js";
import { defaultMode } from "../write/plan.js";
import { recoverJournal, settle } from "../write/settle.js";
import { transact } from "../write/transact.js";

export interface JournalSpec {
  tree: Tree;
  /** Private to the job, outside the tree. Made at the first write. A journal that is there already goes on. */
  folder: string;
}

export interface WriteOptions {
  /** After a conflict, a tool's writes are all dropped, and a command's other writes are made. */
  by: "tool" | "command";
  /** Folders to make even if no file is written in them. */
  createFolders?: readonly string[] | undefined;
  /** These go if they are empty, after the removals and before the creations. */
  removeFolders?: readonly string[] | undefined;
}

export interface Journal {
  /** `conflicts` are the paths that were no longer `from`, or could not be written. */
  write(writes: readonly Write[], options: WriteOptions): Promise<Outcome<{ conflicts: string[] }>>;
  /** Waits for the writes under way, refuses later ones, and drops the saved bytes that undo and redo do not need. */
  close(): Promise<Outcome>;
}

export function openJournal(spec: JournalSpec): Journal {
  const order = createCallOrder();
  let isClosed = false;
  return {
    write: (writes, options) =>
      order.alone(() => {
        if (isClosed) return failure("journal_closed", "The job has ended. Start a new one.");
        return catchFaults("cannot_save", "The change could not be saved", () => write(spec, writes, options));
      }),
    close: () =>
      order.alone(() => {
        isClosed = true;
        return recoverJournal(spec.folder);
      }),
  };
}

async function write(
  { tree, folder }: JournalSpec,
  writes: readonly Write[],
  { by, createFolders = [], removeFolders = [] }: WriteOptions,
): Promise<Outcome<{ conflicts: string[] }>> {
  const byPath = new Map(writes.map((write) => [write.path, write]));
  const malformed = [...byPath.keys(), ...createFolders, ...removeFolders].filter((path) => !isTreePath(path));
  if (malformed.length > 0)
    return failure("bad_path", `Refused: ${namePaths(malformed)} is not a path inside the workspace.`);
  const repeated = writes.filter((write) => byPath.get(write.path) !== write).map(({ path }) => path);
  if (repeated.length > 0)
    return failure("bad_path", `Refused: ${namePaths(repeated)} is written twice in one change.`);
  const unsavable = writes.filter((write) => !canSave(write)).map(({ path }) => path);
  if (by === "tool" && unsavable.length > 0) {
    const why = `is unreadable or over ${CHANGE_LIMITS.fileBytes / 2 ** 20} MiB, so a change could not be undone`;
    return failure("cannot_save", `Refused: ${namePaths(unsavable)} ${why}. Leave it as it is.`);
  }
  requireRoot(tree);
  await settle(folder);
  const { conflicts, refused } = await transact({
    action: "write",
    tree,
    folder,
    blobs: new Blobs(folder),
    steps: [...byPath.values()].filter(canSave).map((write) => stepFor(write, by)),
    newBytes: ({ path }) => bytesOf(byPath.get(path)?.to),
    folders: { create: new Map(createFolders.map((path) => [path, undefined])), remove: new Set(removeFolders) },
    allOrNone: by === "tool",
  });
  return { ok: true, conflicts: [...conflicts, ...refused, ...unsavable].sort() };
}

const bytesOf = (to: Write["to"] | undefined) => (to && "bytes" in to ? to.bytes : undefined);

const canSave = ({ from, to }: Write) =>
  from?.type !== "unread" && (bytesOf(to)?.length ?? 0) <= CHANGE_LIMITS.fileBytes;

function stepFor({ path, from, to }: Write, by: Step["by"]): Step {
  if (to === null || "link" in to) return { path, before: from, after: versionOf(to), by };
  const mode = to.mode ?? (from?.type === "file" ? from.mode : defaultMode("file"));
  return { path, before: from, after: versionOf({ bytes: to.bytes, mode: mode & 0o7777 }), by };
}
