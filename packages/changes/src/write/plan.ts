import type { FolderStep, Step } from "../record/lines.js";
import { modeOf } from "../tree/disk-view.js";
import { childOf, foldersOf, nameOf, parentOf } from "../tree/paths.js";
import type { View } from "../tree/tree.js";

export interface FolderRequests {
  /** Each with its exact mode, or undefined for the default. A folder that is there already is left as it is. */
  create: ReadonlyMap<string, number | undefined>;
  /** These go if they are empty after the removals. */
  remove: ReadonlySet<string>;
  /** Folders that stay, and change their mode if it is still `before`. */
  changeMode?: readonly FolderStep[];
}

export interface PlannedFolder extends FolderStep {
  /** The mode to set, where the default will not do. */
  mode?: number | undefined;
  /** The other spelling whose place a new folder takes. */
  replacing?: string | undefined;
}

export interface Plan {
  steps: Step[];
  /** Parents first. */
  folders: PlannedFolder[];
  /** The files and folders whose place something else holds. */
  blocked: string[];
}

export const defaultMode = (kind: "file" | "folder"): number => (kind === "file" ? 0o666 : 0o777) & ~process.umask();

/** Works out the folders that go and come with some steps, each of whose `before` is known to be in the tree. */
export function planSteps(view: View, steps: readonly Step[], requests: FolderRequests): Plan {
  const leaving = new Set(steps.filter(({ after }) => after === null).map(({ path }) => path));
  const isFolder = remembered((path) => view.stat(path)?.isDirectory() ?? false);
  const isGoing = (path: string): boolean =>
    leaving.has(path) ||
    (requests.remove.has(path) && isFolder(path) && view.list(path).every((name) => isGoing(childOf(path, name))));
  const isFree = (path: string) => {
    const holder = view.stat(path) ? path : view.otherSpelling(path);
    return holder === undefined || isGoing(holder);
  };
  const respelledFrom = (path: string): string | undefined => {
    const oldParent = parentOf(path) === "" ? undefined : respelledFrom(parentOf(path));
    const inOldParent = oldParent === undefined ? undefined : childOf(oldParent, nameOf(path));
    const other = view.otherSpelling(inOldParent ?? path) ?? inOldParent;
    return other !== undefined && requests.remove.has(other) && isFolder(other) ? other : undefined;
  };
  const canBeFolder = remembered((path) => isFolder(path) || isFree(path) || respelledFrom(path) !== undefined);
  const isBlocked = ({ path, before }: Step) =>
    before === null && !(foldersOf(path).every(canBeFolder) && isFree(path));

  const blocked = new Set(steps.filter(isBlocked).map(({ path }) => path));
  const possible = steps.filter(({ path }) => !blocked.has(path));
  const needed = new Set(possible.flatMap(({ path, after }) => (after === null ? [] : foldersOf(path))));
  for (const path of requests.create.keys()) {
    const chain = [...foldersOf(path), path];
    if (chain.every(canBeFolder)) for (const folder of chain) needed.add(folder);
    else blocked.add(path);
  }
  const modeAt = (path: string) => {
    const stats = view.stat(path);
    return stats?.isDirectory() ? modeOf(stats) : null;
  };
  const created = [...needed]
    .filter((path) => !isFolder(path))
    .map((path): PlannedFolder => {
      const mode = requests.create.get(path);
      return { path, before: null, after: mode ?? defaultMode("folder"), mode, replacing: respelledFrom(path) };
    });
  const removed = [...requests.remove]
    .filter((path) => isFolder(path) && !needed.has(path))
    .map((path) => ({ path, before: modeAt(path), after: null }));
  const changed = (requests.changeMode ?? [])
    .filter(({ path, before }) => modeAt(path) === before)
    .map((step) => ({ ...step, mode: step.after ?? undefined }));
  const folders = [...created, ...removed, ...changed].sort((a, b) => (a.path < b.path ? -1 : 1));
  return { steps: possible, folders, blocked: [...blocked] };
}

function remembered(ask: (path: string) => boolean): (path: string) => boolean {
  const answers = new Map<string, boolean>();
  return (path) => {
    if (!answers.has(path)) answers.set(path, ask(path));
    return answers.get(path) === true;
  };
}
