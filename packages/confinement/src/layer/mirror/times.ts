import { setTime } from "./copy.js";
import { isFile } from "./stamp.js";
import type { Tree } from "./tree.js";

/** Apart enough to survive the rounding of `utimes`. */
const STEP_MS = 0.004;

export interface Source {
  path: string;
  /** Its own time. */
  timeMs: number;
  /** The project's build output was never made from it, so it counts as newer than all of the project. */
  isPatched: boolean;
}

const compare = (a: Source, b: Source) => Number(a.isPatched) - Number(b.isPatched) || a.timeMs - b.timeMs;

/**
 * Build tools skip a source that is older than their output, so a source whose content changes during a job gets the
 * current time. So does each of the job's other sources that was newer than it, in their order: one may be generated
 * from another.
 */
export function renewTimes(tree: Tree, sources: readonly Source[], isWritten: (path: string) => boolean): void {
  const ordered = sources.filter(({ path }) => isFile(tree.snapshot.get(path))).sort(compare);
  const first = ordered.findIndex(({ path }) => isWritten(path));
  let timeMs = Date.now() + 1;
  let previous: Source | undefined;
  for (const source of first < 0 ? [] : ordered.slice(first)) {
    if (previous && compare(previous, source) !== 0) timeMs += STEP_MS;
    setTime(tree.locate(source.path), timeMs);
    tree.noteAll(source.path);
    previous = source;
  }
}
