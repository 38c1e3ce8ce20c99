import { forEachPaced, isSystemError } from "@understudy/base";
import type { Blobs } from "../record/blobs.js";
import type { End, Step } from "../record/lines.js";
import { isAtOrUnder } from "../tree/paths.js";
import type { Editor } from "../tree/tree.js";
import type { Version } from "../tree/version.js";
import type { Plan, PlannedFolder } from "./plan.js";

/** How far a plan has got. */
export class Progress {
  /** What each file that was written now holds. */
  readonly written = new Map<string, Version>();
  readonly folders = new Set<string>();
  /** Changed by someone else at the last moment. */
  readonly conflicts: string[] = [];
  /** The disk would not have it, or the saved content is gone. */
  readonly refused: string[] = [];

  constructor(private readonly plan: Plan) {}

  end(): End {
    const { steps, folders } = this.plan;
    const modes = steps.flatMap(({ path, after }): End["modes"] => {
      const written = this.written.get(path);
      return written?.type === "file" && after?.type === "file" && written.mode !== after.mode
        ? [[path, written.mode]]
        : [];
    });
    return {
      missed: steps.map(({ path }) => path).filter((path) => !this.written.has(path)),
      missedFolders: folders.map(({ path }) => path).filter((path) => !this.folders.has(path)),
      modes,
    };
  }

  /** The plan that takes back what was done. In the reverse order, each file fits the room that it left on a full disk. */
  reversed(): Plan {
    const { steps, folders } = this.plan;
    const byPath = new Map(steps.map((step) => [step.path, step]));
    const done = folders.filter(({ path }) => this.folders.has(path));
    return {
      steps: [...this.written].reverse().flatMap(([path, before]) => {
        const step = byPath.get(path);
        return step ? { ...step, before, after: step.before } : [];
      }),
      folders: done.map(({ path, before, after }) => {
        const replacing = done.find((other) => other.replacing === path)?.path;
        return { path, before: after, after: before, mode: before ?? undefined, replacing };
      }),
      blocked: [],
    };
  }
}

/**
 * Removes files and then folders, which may clear a place, and then makes folders and files. With `allOrNone` it
 * stops at the first file that it cannot write. Throws what the disk refuses, with `progress` up to date.
 */
export async function carryOut(
  editor: Editor,
  blobs: Blobs,
  plan: Plan,
  progress: Progress,
  allOrNone: boolean,
): Promise<void> {
  const hasStopped = () => allOrNone && progress.conflicts.length + progress.refused.length > 0;
  const each = <Item extends { path: string }>(items: readonly Item[], work: (item: Item) => void) =>
    forEachPaced(items, (item) => {
      try {
        if (!hasStopped()) work(item);
      } catch (error) {
        // One read-only folder must not hold up the other files.
        if (allOrNone || !isSystemError(error) || !["EACCES", "EPERM", "ENAMETOOLONG"].includes(error.code))
          throw error;
        progress.refused.push(item.path);
      }
    });
  const swap = ({ path, before, after }: Step) => {
    const content = blobs.contentOf(after);
    const written = content === undefined ? undefined : editor.swap(path, before, content);
    if (written !== undefined) progress.written.set(path, written);
    else (content === undefined ? progress.refused : progress.conflicts).push(path);
  };
  const removeFolder = ({ path }: PlannedFolder) => {
    if (editor.removeFolder(path)) progress.folders.add(path);
  };
  const makeFolder = ({ path, replacing, mode }: PlannedFolder) => {
    if (!editor.makeFolder(path, replacing)) return;
    progress.folders.add(path);
    // A private folder is private before any file is in it.
    if (mode !== undefined) editor.setFolderMode(path, mode | 0o700);
    if (replacing === undefined) return;
    const view = editor.view();
    for (const old of plan.folders)
      if (isAtOrUnder(old.path, replacing) && !view.stat(old.path)) progress.folders.add(old.path);
  };
  const setMode = ({ path, before, mode }: PlannedFolder) => {
    if (mode === undefined || (before === null && !progress.folders.has(path))) return;
    editor.setFolderMode(path, mode);
    progress.folders.add(path);
  };
  const innermostFirst = plan.folders.toReversed();
  await each(
    plan.steps.filter(({ after }) => after === null),
    swap,
  );
  await each(
    innermostFirst.filter(({ after }) => after === null),
    removeFolder,
  );
  await each(
    plan.folders.filter(({ before }) => before === null),
    makeFolder,
  );
  await each(
    plan.steps.filter(({ after }) => after !== null),
    swap,
  );
  await each(innermostFirst, setMode);
}
