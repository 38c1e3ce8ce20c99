import { spawnSync } from "node:child_process";
import { type Environment, failure, findGit, type Outcome, workTreeOf } from "@understudy/base";

/** An older git silently ignores `GIT_CONFIG_COUNT`, which turns a repository's filters off, and lacks `--path-format`. */
const OLDEST_GIT = { major: 2, minor: 31 };

/** A folder that is no repository, or a machine without git, needs no particular version. */
export function checkGitVersion(root: string, env: Environment): Outcome {
  const git = workTreeOf(root) && findGit(root, env);
  if (!git) return { ok: true };
  const { stdout } = spawnSync(git.program, ["--version"], {
    env: git.env,
    encoding: "utf8",
    timeout: 10_000,
    windowsHide: true,
  });
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(stdout ?? "") ?? [];
  const tooOld = (Number(major) - OLDEST_GIT.major || Number(minor) - OLDEST_GIT.minor) < 0;
  if (!version || !tooOld) return { ok: true };
  const needed = `${OLDEST_GIT.major}.${OLDEST_GIT.minor}`;
  return failure(
    "git_too_old",
    `${git.program} is git ${version}, and ${needed} or later is needed. Put a newer git first on PATH.`,
  );
}
