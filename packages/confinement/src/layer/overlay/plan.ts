import { foldersAbove, parentOf } from "../../project/project.js";
import type { Contents } from "./contents.js";
import type { Plan, Shown } from "./cover.js";
import type { Original } from "./original.js";

const NOTHING: Shown = { kind: "nothing" };
const USUAL_FOLDER_MODE = 0o755;

/** Whatever is placed first wins: secret folders, leftovers, secret files, the patch, and last the renewed copies. */
export function planCover(contents: Contents, hidden: readonly string[], original: Original): Map<string, Shown> {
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
  hideEmptied(plan, contents, original);
  return plan;
}

/** Like git, a patch that removes a folder's last file removes the folder. Python would import an empty one. */
function hideEmptied(plan: Map<string, Shown>, { patched, leftovers }: Contents, original: Original): void {
  const emptied = new Set([...patched].flatMap(([path, { file }]) => (file ? [] : foldersAbove(path))));
  for (const [path, { kind }] of [...plan].reverse()) {
    if (kind === "nothing") continue;
    const held = emptied.has(path) && !leftovers.has(path) && original.namesAt(path).map((name) => `${path}/${name}`);
    if (kind === "folder" && held && held.every((each) => plan.has(each))) {
      for (const each of held) plan.delete(each);
      plan.set(path, NOTHING);
    } else emptied.delete(parentOf(path));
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
