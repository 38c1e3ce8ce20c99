import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import {
  failure,
  fieldsOf,
  isWithin,
  namesIn,
  type Outcome,
  outermost,
  relativeName,
  runGit,
  statOf,
} from "@understudy/base";
import { copyInstalled } from "@understudy/confinement/checkout";
import type { Origin } from "./origin.js";
import { stripPythonInstalls } from "./own-copies.js";

// Everything else that git does not track stays behind: build output, caches and other worktrees hold later code.
const PACKAGES =
  /(?:^|\/)(?:node_modules|bower_components|__pypackages__|deps|Pods|\.bundle|(?:vendor|\.yarn)(?:\/.+)?)$/;
const LEFT_BY_INSTALLERS =
  /(?:^|\/)(?:\.pnp\.[\w.]+|_version\.py|package-lock\.json|[\w-]+\.lock|[^/]+\.(?:egg-info|so|pyd|dylib|node))$/;
const ENVIRONMENT_SIGNS = ["pyvenv.cfg", "conda-meta"];
/** What tools keep of the project's own code, or of its file names, among the packages. */
const HOLDS_LATER_WORK =
  /\/\.git$|node_modules\/\.(?:[^/]*cache[^/]*|vite[^/]*|tmp|astro)$|\.egg-info\/SOURCES\.txt$|-pytest-[^/]*\.pyc$/;

/** The paths from the top that a checkout needs beside its commit. `kept` are the user's additions. */
export async function findInstalled(
  { top, prefix, git }: Origin,
  kept: readonly string[],
): Promise<Outcome<{ installed: string[] }>> {
  const list = async (...args: string[]) => fieldsOf((await runGit(git, ["ls-files", "-z", ...args])) ?? "");
  const [untracked, staged] = await Promise.all([list("--others", "--directory"), list("--stage")]);
  const isInstalled = (path: string) =>
    PACKAGES.test(path) ||
    LEFT_BY_INSTALLERS.test(path) ||
    ENVIRONMENT_SIGNS.some((sign) => existsSync(join(top, path, sign)));
  const submodules = staged.flatMap((entry) => /^160000 .*?\t(.+)/s.exec(entry)?.[1] ?? []);
  const found = [...untracked.map((path) => path.replace(/\/$/, "")).filter(isInstalled), ...submodules];

  for (const given of kept) {
    const path = relativeName(top, resolve(top, prefix, given));
    const isUntracked = untracked.some((entry) => isWithin(join(top, path), resolve(top, entry)));
    if (isAbsolute(path) || !isUntracked || !existsSync(join(top, path))) {
      return failure("bad_keep", `Cannot keep ${given}: name a file or folder in the project that git does not track.`);
    }
    found.push(path);
  }
  const present = found.map((path) => join(top, path)).filter((path) => statOf(path)?.isFile() || namesIn(path)[0]);
  return { ok: true, installed: outermost(present).map((path) => relativeName(top, path)) };
}

/** Gives the files that it copied. Throws what the disk refuses. */
export async function transplant(from: string, to: string, installed: readonly string[], signal: AbortSignal) {
  const copied = await copyInstalled({ from, to }, installed, { omits: (path) => HOLDS_LATER_WORK.test(path), signal });
  stripPythonInstalls(to, copied);
  return copied;
}
