import { copyFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { namesIn } from "@understudy/base";
import type { Boundary } from "../confinement.js";

/** The stand-in is used only where git is refused its config, so a test's own repositories are untouched. */
const GIT = `#!/bin/sh
git=\${0%/*}/real/git
is_refused() (
  while [ $# -gt 1 ]; do
    case $1 in -C) cd "$2" || exit; shift ;; -c) shift ;; --git-dir*) exit 1 ;; -*) ;; *) break ;; esac
    shift
  done
  case $1 in init | clone) exit 1 ;; esac
  case $(LC_ALL=C "$git" rev-parse --git-dir 2>&1) in *"unable to access"*"/config"*) exit 0 ;; esac
  exit 1
)
if is_refused "$@" 2>/dev/null; then export GIT_COMMON_DIR="\${0%/*}/real/common"; fi
exec "$git" "$@"
`;

/**
 * Git gives up when it may not read its config, and landstrip cannot put the clean copy in its place. This writes a
 * `git` that uses a stand-in for the git folder: links to all that it holds, beside the clean copies.
 */
export function writeGitHelper(
  folder: string,
  boundary: Boundary,
  findGit: () => string | undefined,
): string | undefined {
  const { gitFolder, cleanCopies } = boundary;
  const copies = new Map(cleanCopies.map(({ path, copy }) => [path, copy]));
  const git =
    gitFolder &&
    cleanCopies.some(({ path }) => dirname(path) === gitFolder) &&
    process.platform !== "win32" &&
    findGit();
  const helper = join(folder, "git");
  const real = join(folder, "real");
  for (const stale of [helper, real]) rmSync(stale, { recursive: true, force: true });
  if (!git) return undefined;

  const common = join(real, "common");
  mkdirSync(common, { recursive: true });
  for (const name of namesIn(gitFolder)) {
    const copy = copies.get(join(gitFolder, name));
    if (copy) copyFileSync(copy, join(common, name));
    else symlinkSync(join(gitFolder, name), join(common, name));
  }
  symlinkSync(git, join(real, "git"));
  writeFileSync(helper, GIT, { mode: 0o755 });
  return helper;
}
