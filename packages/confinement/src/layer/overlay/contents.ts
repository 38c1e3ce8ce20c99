import { entryAt, forEachPaced } from "@understudy/base";
import { foldersAbove, parentOf } from "../../project/project.js";
import type { Patch } from "../layer.js";
import type { Shown } from "./cover.js";
import { areAlike, copyWithTime } from "./files.js";
import { type Original, stampOf } from "./original.js";

/** What a command left at a path, and the stamp of what lay beneath it then. */
export type Leftover = Shown & { beneath: string };

interface PatchCopy {
  /** Null where the patch shows nothing. */
  file: string | null;
  /** Stays the same for as long as the content does. */
  version: string;
  sourceStamp: string;
  timeMs: number;
}

/** A project's file that came back into sight, and so must look newer than what was built without it. */
interface Returned {
  notBeforeMs: number;
  copy?: { file: string; stamp: string };
}

/** All that one layer shows in place of the project. Its values never change, so a branch shares them. */
export interface Contents {
  leftovers: Map<string, Leftover>;
  patched: Map<string, PatchCopy>;
  returned: Map<string, Returned>;
  lastCommandEndMs: number;
}

export const copyOf = (contents?: Contents): Contents => ({
  leftovers: new Map(contents?.leftovers),
  patched: new Map(contents?.patched),
  returned: new Map(contents?.returned),
  lastCommandEndMs: contents?.lastCommandEndMs ?? 0,
});

/** The stored files that it needs. */
export function filesOf({ leftovers, patched, returned }: Contents): string[] {
  const files: string[] = [];
  for (const leftover of leftovers.values()) if (leftover.kind === "file") files.push(leftover.file);
  for (const { file } of patched.values()) if (file) files.push(file);
  for (const { copy } of returned.values()) if (copy) files.push(copy.file);
  return files;
}

/** Stamps what lies beneath a layer's leftovers: the patch, or else the project. */
export function stampsBeneath({ patched }: Contents, original: Original): (path: string) => string {
  const newInFolder = new Map<string, string>();
  for (const [path, { file }] of patched) {
    if (file) for (const folder of foldersAbove(path)) newInFolder.set(folder, `${newInFolder.get(folder)} ${path}`);
  }
  return (path) => patched.get(path)?.version ?? original.stampAt(path) + (newInFolder.get(path) ?? "");
}

/**
 * Copies the patch's new files, which gives them the current time. Once the project has changed they all get it
 * again, since the user may have built something that is newer than they are and knows nothing of them.
 */
export async function takePatch(contents: Contents, patch: Patch, changedAtMs: number, newFile: () => string) {
  const { patched, returned } = contents;
  for (const path of patched.keys()) {
    if (patch.has(path)) continue;
    patched.delete(path);
    returned.set(path, { notBeforeMs: contents.lastCommandEndMs });
  }
  const timeMs = Math.max(Date.now(), contents.lastCommandEndMs);
  await forEachPaced(patch, ([path, source]) => {
    const stats = source === null ? undefined : entryAt(source);
    const sourceStamp = `${source} ${stats && stampOf(stats)}`;
    const before = patched.get(path);
    if (source === null) return void patched.set(path, { file: null, version: "removed", sourceStamp, timeMs });
    const isSame = before?.file && (before.sourceStamp === sourceStamp || areAlike(before.file, source));
    if (isSame && before.timeMs >= changedAtMs) return;
    const file = newFile();
    copyWithTime(source, file, timeMs);
    patched.set(path, { file, version: isSame ? before.version : file, sourceStamp, timeMs });
  });
}

/** Drops these leftovers, and whatever else would keep what lies beneath them out of sight. */
export function dropLeftovers(contents: Contents, paths: Iterable<string>): void {
  const { leftovers, patched, returned, lastCommandEndMs } = contents;
  const drop = (path: string) => {
    if (!leftovers.delete(path)) return;
    const copy = patched.get(path);
    if (copy) patched.set(path, { ...copy, timeMs: -1 });
    else returned.set(path, { notBeforeMs: lastCommandEndMs });
  };
  for (const path of paths) {
    drop(path);
    for (const folder of foldersAbove(path)) if (leftovers.get(folder)?.kind !== "folder") drop(folder);
  }
}

/** Also drops what is inside a folder that took the place of a named file, and new folders that are left empty. */
export function forgetLeftovers(contents: Contents, paths: readonly string[]): void {
  const { leftovers } = contents;
  const replaced = new Set(paths.filter((path) => leftovers.get(path)?.kind === "folder"));
  const isInReplaced = (path: string) => foldersAbove(path).some((folder) => replaced.has(folder));
  dropLeftovers(contents, replaced.size > 0 ? [...paths, ...[...leftovers.keys()].filter(isInReplaced)] : paths);
  const around = new Set(paths.flatMap(foldersAbove).filter((folder) => leftovers.has(folder)));
  if (around.size === 0) return;
  const filled = new Set([...leftovers.keys()].filter((path) => !around.has(path)).map(parentOf));
  for (const folder of [...around].sort().reverse()) {
    if (filled.has(folder)) filled.add(parentOf(folder));
    else leftovers.delete(folder);
  }
}

export async function dropLapsed(contents: Contents, original: Original): Promise<void> {
  const beneath = stampsBeneath(contents, original);
  const lapsed: string[] = [];
  await forEachPaced(contents.leftovers, ([path, leftover]) => {
    if (leftover.beneath !== beneath(path)) lapsed.push(path);
  });
  dropLeftovers(contents, lapsed);
}

/** Build tools go by times, so a file that came back with an old time is shown as a copy with a newer one. */
export async function renewReturned(contents: Contents, top: string, original: Original, newFile: () => string) {
  const { returned } = contents;
  await forEachPaced(returned, ([path, { notBeforeMs, copy }]) => {
    const stats = original.statsAt(path);
    if (stats && copy?.stamp === stampOf(stats)) return;
    const timeMs = copy ? contents.lastCommandEndMs : notBeforeMs;
    if (!stats?.isFile() || stats.mtimeMs >= timeMs) return void returned.delete(path);
    const file = newFile();
    copyWithTime(`${top}/${path}`, file, timeMs);
    returned.set(path, { notBeforeMs: timeMs, copy: { file, stamp: stampOf(stats) } });
  });
}
