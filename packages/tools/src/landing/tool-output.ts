import { posix } from "node:path";
import type { Tree } from "@understudy/changes";

/** Tools write these beside the source on every run, whether or not the project ignores them. */
const CACHE =
  /(?:^|\/)(?:(?:__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.hypothesis|\.nyc_output)\/|\.(?:coverage|eslintcache|phpunit\.result\.cache)$)/;

/** A folder that holds one of these belongs to a tool, as Cargo's `target` and a Python environment do. */
const MARKERS = ["CACHEDIR.TAG", "pyvenv.cfg"];

const BUILD_OUTPUT =
  /(?:^|\/)(?:dist|build|out|target|obj|bin|lib|coverage|htmlcov|te?mp|logs?|_build|\.[^/]+)\/|\.(?:pyc|o|a|so|obj|class|log|tsbuildinfo)$/;

/** Only a guess, for ignored files: some projects keep source under such names. */
export const looksBuilt = (path: string): boolean => BUILD_OUTPUT.test(path);

/** Gives a function that drops tools' caches from the paths that a command changed. */
export function createCacheFilter(
  tree: Tree,
): <Change extends { path: string }>(changes: readonly Change[]) => Change[] {
  const marked = new Set<string>();
  return (changes) => {
    for (const { path } of changes) if (MARKERS.includes(posix.basename(path))) marked.add(posix.dirname(path));
    const known = new Map([[".", false]]);
    function isCache(folder: string): boolean {
      const answer =
        known.get(folder) ??
        (marked.has(folder) ||
          isCache(posix.dirname(folder)) ||
          MARKERS.some((name) => tree.stat(`${folder}/${name}`)));
      known.set(folder, answer);
      return answer;
    }
    return changes.filter(({ path }) => !CACHE.test(path) && (isOutside(path) || !isCache(posix.dirname(path))));
  };
}

/** Of a path relative to the workspace: whether it lies in the repository around it. */
export const isOutside = (path: string): boolean => path.startsWith("../");
