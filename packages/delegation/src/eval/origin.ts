import { type Environment, failure, findGit, type Git, type Outcome, realPathOf, runGit } from "@understudy/base";
import { listWorktrees } from "../engine/git/queries.js";

/** The user's repository, which an evaluation only reads. */
export interface Origin {
  top: string;
  /** The workspace's path from `top`, with its closing slash, or empty. */
  prefix: string;
  head: string;
  git: Git;
  /** Every folder that holds its history or a checkout of it. */
  folders: string[];
}

export async function openOrigin(root: string, env: Environment): Promise<Outcome<{ origin: Origin }>> {
  const git = findGit(root, env);
  const ask = async (...args: string[]) => (git && (await runGit(git, args)))?.toString().split("\n") ?? [];
  const [[top, common = "", prefix = ""], [head]] = await Promise.all([
    ask("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--show-prefix"),
    ask("rev-parse", "--quiet", "--verify", "HEAD"),
  ]);
  const realTop = top && realPathOf(top);
  if (!git || !realTop) return failure("no_repository", `eval needs a git repository, and git finds none at ${root}.`);
  if (!head) return failure("no_commits", `The repository at ${realTop} has no commits.`);
  const borrowed = (await ask("-c", "core.quotePath=false", "count-objects", "-v")).flatMap(
    (line) => /^alternate: (.+)/.exec(line)?.[1] ?? [],
  );
  const folders = [realTop, common, ...borrowed, ...(await listWorktrees(root, env))];
  const origin = {
    top: realTop,
    prefix,
    head,
    git: { ...git, cwd: realTop },
    folders: folders.flatMap((folder) => realPathOf(folder) ?? []),
  };
  return { ok: true, origin };
}
