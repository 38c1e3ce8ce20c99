import { join, resolve } from "node:path";
import { type Git, isWithin, realPathOf, relativeName, runGit, textOf } from "@understudy/base";
import { gitFoldersOf } from "@understudy/confinement";

/** Only of a git that is installed under /usr do we know where it keeps the system's settings. */
const SYSTEM_GIT = { program: "/usr/bin/git", settings: "/etc/gitconfig" };
/** Git lets no name of a key or section be quoted, escaped or split over lines. */
const MAY_MOVE_HOOKS = /hookspath|include/i;

/** Where `core.hooksPath`, or a link at `.git/hooks`, puts the hooks, if that is in the folder that git runs in. */
export async function findHooksFolder(git: Git, top: string): Promise<string | undefined> {
  const named = unmovedHooks(git, top) ?? (await askForHooks(git));
  const folder = named && (realPathOf(named) ?? named);
  return folder && isWithin(folder, git.cwd) ? relativeName(git.cwd, folder) : undefined;
}

/** The usual place, where it is certain that no setting names another. That spares starting git. */
function unmovedHooks({ program, env }: Git, top: string): string | undefined {
  const folders = gitFoldersOf(top);
  if (!folders || process.platform !== "linux" || realPathOf(program) !== SYSTEM_GIT.program) return undefined;
  const home = env.HOME ?? "";
  const settings = [
    SYSTEM_GIT.settings,
    resolve(top, env.XDG_CONFIG_HOME ?? join(home, ".config"), "git/config"),
    resolve(top, home, ".gitconfig"),
    join(folders.common, "config"),
    join(folders.own, "config.worktree"),
  ];
  return settings.some((file) => MAY_MOVE_HOOKS.test(textOf(file) ?? "")) ? undefined : join(folders.common, "hooks");
}

async function askForHooks(git: Git): Promise<string | undefined> {
  const printed = await runGit(git, ["rev-parse", "--git-path", "hooks"]);
  return printed?.length ? resolve(git.cwd, printed.toString().replace(/\n$/, "")) : undefined;
}
