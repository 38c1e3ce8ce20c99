import { realpath } from "node:fs/promises";
import type { Environment } from "@understudy/base";
import { fieldsOf, findGit, gitFolderOf, workTreeOf } from "@understudy/base";
import type { PathPolicy } from "@understudy/policy";

async function ask(root: string, env: Environment, args: string[]): Promise<string> {
  const git = workTreeOf(root) && findGit(root, env);
  if (!git) return "";
  const { query } = await import("./client.js");
  return (await query(git, args)) ?? "";
}

/** Real paths of every worktree of the repository that holds `root`; none without git. */
export async function listWorktrees(root: string, env: Environment): Promise<string[]> {
  const lines = (await ask(root, env, ["worktree", "list", "--porcelain"])).split("\n");
  const listed = lines.filter((line) => line.startsWith("worktree ")).map((line) => line.slice("worktree ".length));
  if (listed.length === 0) return [];
  const common = await realpath((await ask(root, env, COMMON_FOLDER)).trimEnd()).catch(() => undefined);
  const members = await Promise.all(listed.map((folder) => asMember(folder, common).catch(() => [])));
  return members.flat();
}

const COMMON_FOLDER = ["rev-parse", "--path-format=absolute", "--git-common-dir"];

/** The list is only files in the git folder, so an entry counts when its folder points back at the repository. */
async function asMember(folder: string, common: string | undefined): Promise<string[]> {
  const gitFolder = await realpath(gitFolderOf(folder));
  const belongs = gitFolder === common || (await realpath(`${gitFolder}/../..`)) === common;
  return belongs ? [await realpath(folder)] : [];
}

/** Secret files that git tracks, so that their content is in the history too. */
export async function trackedSecrets(root: string, paths: PathPolicy, env: Environment): Promise<string[]> {
  return [...new Set(fieldsOf(await ask(root, env, ["ls-files", "-z"])))].filter((path) => paths.isSecret(path));
}
