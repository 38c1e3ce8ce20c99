import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { clearPath, entryAt, ifReachable } from "@understudy/base";

/** The variables that move a tool's cache, and the folder that each gets in the project's build cache. */
const CACHE_VARIABLES = {
  GOCACHE: "go",
  GOLANGCI_LINT_CACHE: "golangci-lint",
  STATICCHECK_CACHE: "staticcheck",
  GRADLE_USER_HOME: "gradle",
  CCACHE_DIR: "ccache",
  SCCACHE_DIR: "sccache",
  ZIG_GLOBAL_CACHE_DIR: "zig",
  CLANG_MODULE_CACHE_PATH: "clang",
};

/** Costly to fill, and safe to copy from one cache to another. */
export const COPYABLE_CACHES = ["go", "zig"];

/** What Gradle finds in the user's own Gradle home. */
const GRADLE_DOWNLOADS = ["wrapper", "jdks"];

export const cacheVariables = (cache: string): Record<string, string> =>
  Object.fromEntries(Object.entries(CACHE_VARIABLES).map(([name, folder]) => [name, join(cache, folder)]));

/** Leads Gradle from its home in the cache to the user's distributions and JDKs. */
export function linkGradleDownloads(cache: string, userGradleHome: string): void {
  const home = join(cache, CACHE_VARIABLES.GRADLE_USER_HOME);
  makeFolder(home);
  for (const name of GRADLE_DOWNLOADS) {
    if (existsSync(join(userGradleHome, name))) makeLink(join(userGradleHome, name), join(home, name));
  }
}

/** Jest keeps what it has compiled in the temporary folder, and has no variable to move it. */
export function linkJestCache(cache: { folder: string; shownAt: string }, temporary: string): void {
  const uid = process.getuid?.();
  makeFolder(join(cache.folder, "jest"));
  makeLink(join(cache.shownAt, "jest"), join(temporary, uid === undefined ? "jest" : `jest_${uid.toString(36)}`));
}

/** A command may have left anything at these paths, links included. */
function makeFolder(path: string): void {
  if (entryAt(path)?.isDirectory()) return;
  clearPath(path);
  mkdirSync(path);
}

function makeLink(target: string, path: string): void {
  ifReachable(() => {
    clearPath(path);
    symlinkSync(target, path, "junction");
  });
}
