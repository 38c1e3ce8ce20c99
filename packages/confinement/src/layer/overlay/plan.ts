import { foldersAbove, parentOf } from "../../project/project.js";
import type { Showing } from "../storage.js";
import type { Contents } from "./contents.js";
import type { Plan, Shown } from "./cover.js";
import type { Original } from "./original.js";

const NOTHING: Shown = { kind: "nothing" };
const USUAL_FOLDER_MODE = 0o755;

/** Whatever is placed first wins: secret folders, leftovers, secret files, the patch, and last the renewed copies. */
export function planCover(
  contents: Contents,
  { hidden = [], removedFolders = [] }: Showing,
  original: Original,
): Map<string, Shown> {
  const plan = new Map<string, Shown>();

  /** False when a file, or nothing, is planned there or above. */
  function makeFolder(path: string): boolean {
    if (!path) return true;
    const planned = plan.get(path);
    if (planned) return planned.kind === "folder";
    if (!makeFolder(parentOf(path))) return false;
    const leftover = contents.leftovers.get(path);
    const stats = original.statsAt(path);
    const mode = leftover?.kind === "folder" ? leftover.mode : stats?.isDirectory() ? stats.mode : USUAL_FOLDER_MODE;
    plan.set(path, { kind: "folder", mode });
    return true;
  }

  function place(path: string, shown: Shown): void {
    if (shown.kind === "folder") makeFolder(path);
    else if (!plan.has(path) && makeFolder(parentOf(path))) plan.set(path, shown);
  }

  // In a folder that the project lacks, an overlay would list the whiteout itself.
  const hide = (path: string) => original.statsAt(path) && place(path, NOTHING);
  const leftovers = [...contents.leftovers];
  const removed = new Set(leftovers.flatMap(([path, { kind }]) => (kind === "nothing" ? path : [])));

  for (const path of hidden) if (original.statsAt(path)?.isDirectory()) hide(path);
  for (const [path, leftover] of leftovers) if (leftover.kind !== "nothing") place(path, leftover);
  for (const path of [...removed].sort()) hide(path);
  for (const path of hidden) hide(path);
  for (const [path, { file }] of contents.patched) if (file && !removed.has(path)) place(path, { kind: "file", file });
  for (const [path, { file }] of contents.patched) if (!file) hide(path);
  for (const [path, { copy }] of contents.returned) if (copy) place(path, { kind: "file", file: copy.file });
  for (const folder of removedFolders) if (original.statsAt(folder)?.isDirectory()) makeFolder(folder);
  if (removedFolders.length > 0) hideEmptied(plan, removedFolders, contents, original);
  return plan;
}

/** Hides those of the folders in which nothing is left. */
function hideEmptied(
  plan: Map<string, Shown>,
  folders: readonly string[],
  { leftovers }: Contents,
  original: Original,
) {
  const filled = new Set(
    [...plan].flatMap(([path, { kind }]) =>
      kind === "file" || (kind === "folder" && leftovers.has(path)) ? [path, ...foldersAbove(path)] : [],
    ),
  );
  for (const folder of folders.toSorted().reverse()) {
    const held = original.namesAt(folder).map((name) => `${folder}/${name}`);
    if (filled.has(folder) || !plan.has(folder) || held.some((path) => plan.get(path)?.kind !== "nothing")) continue;
    for (const path of held) plan.delete(path);
    plan.set(folder, NOTHING);
  }
}

/** The project under a plan, as a command found it. Paths are asked from the top down, so none is under a whiteout. */
export function viewOf(plan: Plan, top: string, original: Original) {
  let planned: Map<string, string[]> | undefined;
  const shownAt = (path: string): Shown => {
    const shown = plan.get(path);
    const stats = shown ? undefined : original.statsAt(path);
    if (stats?.isDirectory()) return { kind: "folder", mode: stats.mode };
    return shown ?? (stats?.isFile() || stats?.isSymbolicLink() ? { kind: "file", file: `${top}/${path}` } : NOTHING);
  };
  function namesAt(folder: string): string[] {
    if (!planned) {
      planned = new Map();
      for (const path of plan.keys()) {
        const parent = parentOf(path);
        if (!planned.has(parent)) planned.set(parent, []);
        planned.get(parent)?.push(path.slice(parent ? parent.length + 1 : 0));
      }
    }
    return [...new Set([...original.namesAt(folder), ...(planned.get(folder) ?? [])])];
  }
  return { shownAt, namesAt, isOriginal: (path: string) => original.statsAt(path) !== undefined };
}
