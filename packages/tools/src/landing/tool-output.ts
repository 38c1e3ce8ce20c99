import { posix } from "node:path";
import { entryAt, textOf } from "@understudy/base";
import type { Tree } from "@understudy/changes";
import type { LayerChange } from "@understudy/confinement";
import { holdsIgnoreRules } from "./ignored.js";

/** Tools write these beside the source on every run, whether or not the project ignores them. */
const CACHE =
  /(?:^|\/)(?:(?:__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.hypothesis|\.nyc_output)\/|\.(?:coverage|eslintcache|phpunit\.result\.cache)$)/;

/** A folder that holds one of these belongs to a tool, as Cargo's `target` and a Python environment do. */
const MARKERS = ["CACHEDIR.TAG", "pyvenv.cfg"];

const BUILD_OUTPUT =
  /(?:^|\/)(?:dist|build|out|target|obj|bin|lib|coverage|htmlcov|te?mp|logs?|_build|\.[^/]+)\/|\.(?:pyc|o|a|so|obj|class|log|tsbuildinfo)$/;

/** Only a guess, for ignored files: some projects keep source under such names. */
export const looksBuilt = (path: string): boolean => BUILD_OUTPUT.test(path);

/** Of `a/b/`, which names a folder, it is that folder. */
const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** Gives a function that drops tools' caches from the paths that a command changed. */
export function createCacheFilter(tree: Tree): (changes: readonly LayerChange[]) => LayerChange[] {
  const marked = new Set<string>();
  /** As coverage.py and tox do, a tool may make a folder that tells git to ignore all of it. */
  const ignoresItself = ({ path, file }: LayerChange) =>
    holdsIgnoreRules(path) &&
    !tree.stat(parentOf(path)) &&
    file !== null &&
    entryAt(file)?.isFile() &&
    textOf(file)?.replace(/^#.*/gm, "").trim() === "*";
  return (changes) => {
    for (const change of changes) {
      if (MARKERS.includes(posix.basename(change.path)) || ignoresItself(change)) marked.add(parentOf(change.path));
    }
    const known = new Map([["", false]]);
    function isCache(folder: string): boolean {
      const answer =
        known.get(folder) ??
        (marked.has(folder) || isCache(parentOf(folder)) || MARKERS.some((name) => tree.stat(`${folder}/${name}`)));
      known.set(folder, answer);
      return answer;
    }
    return changes.filter(({ path }) => !CACHE.test(path) && (isOutside(path) || !isCache(parentOf(path))));
  };
}

/** Of a path relative to the workspace: whether it lies in the repository around it. */
export const isOutside = (path: string): boolean => path.startsWith("../");
