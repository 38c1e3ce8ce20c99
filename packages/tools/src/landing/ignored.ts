import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  type Environment,
  entryAt,
  fieldsOf,
  findGit,
  type Git,
  relativeName,
  runGit,
  workTreeOf,
} from "@understudy/base";
import type { Tree } from "@understudy/changes";

/** Those of the paths, relative to the root, that git ignores and does not track. Undefined if git could not say. */
export type FindIgnored = (paths: readonly string[]) => Promise<Set<string> | undefined>;

export const holdsIgnoreRules = (path: string): boolean => path === ".gitignore" || path.endsWith("/.gitignore");

/** `folder` is private, and takes an empty repository for asking about a project that has none. */
export function createIgnoreRules(tree: Tree, env: Environment, folder: string): FindIgnored {
  function withoutRepository(git: Git, workTree: string): Git {
    for (const name of ["objects", "refs"]) mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, "HEAD"), "ref: refs/heads/none\n");
    return { ...git, cwd: workTree, env: { ...git.env, GIT_DIR: folder, GIT_WORK_TREE: workTree } };
  }

  async function ignoredIn(workTree: string | undefined, paths: readonly string[], git: Git) {
    if (workTree === undefined) return matchRules(withoutRepository(git, tree.root), paths);
    const there = { ...git, cwd: workTree };
    const inside = (path: string) => relativeName(workTree, join(tree.root, path)) + (path.endsWith("/") ? "/" : "");
    const outer = workTree.length < tree.root.length ? [inside(".")] : [];
    const matched = await matchRules(there, [...outer, ...paths.map(inside)]);
    if (!matched) return undefined;
    // A repository further up that ignores the whole workspace, such as a home folder's, is not this project's.
    if (outer.some((path) => matched.has(path))) return matchRules(withoutRepository(git, tree.root), paths);
    const ignored = paths.filter((path) => matched.has(inside(path)));
    const tracked = ignored.some((path) => tree.stat(path)) ? await trackedFiles(there) : undefined;
    return new Set(ignored.filter((path) => !tracked?.has(inside(path))));
  }

  return async (paths) => {
    const ignored = new Set<string>();
    const git = paths.length > 0 ? findGit(tree.root, env) : undefined;
    if (!git) return ignored;
    const upToLink = createLinkFinder(tree.root);
    const matched = new Set<string>();
    for (const [workTree, group] of groupByWorkTree(tree.root, paths.map(upToLink))) {
      const found = await ignoredIn(workTree, group, git);
      if (!found) return undefined;
      for (const path of found) matched.add(path);
    }
    for (const path of paths) if (matched.has(upToLink(path))) ignored.add(path);
    // Rules that an isolated job has added are not in the user's folder yet.
    if (tree.draftFolder && [...tree.patch()].some(([path, file]) => file && holdsIgnoreRules(path))) {
      const created = paths.filter((path) => !tree.stat(path));
      for (const path of (await matchRules(withoutRepository(git, tree.draftFolder), created)) ?? []) ignored.add(path);
    }
    return ignored;
  };
}

async function trackedFiles(git: Git): Promise<Set<string>> {
  return new Set(fieldsOf((await runGit(git, ["ls-files", "-z"])) ?? ""));
}

/** Git refuses a path beyond a link, as when a command puts a folder in a link's place. The link stands for it. */
function createLinkFinder(root: string): (path: string) => string {
  const links = new Map<string, string | undefined>();
  function linkAbove(path: string): string | undefined {
    const end = path.lastIndexOf("/");
    if (end < 0) return undefined;
    const folder = path.slice(0, end);
    if (!links.has(folder))
      links.set(folder, linkAbove(folder) ?? (entryAt(join(root, folder))?.isSymbolicLink() ? folder : undefined));
    return links.get(folder);
  }
  return (path) => linkAbove(path) ?? path;
}

/** Without the index, which git would otherwise scan once for each path. */
async function matchRules(git: Git, paths: readonly string[]): Promise<Set<string> | undefined> {
  // "./" keeps a leading colon from being read as pathspec magic.
  const input = paths.map((path) => `./${path}\0`).join("");
  const output = await runGit(git, ["check-ignore", "-z", "--stdin", "--no-index"], input);
  return output && new Set(fieldsOf(output).map((path) => path.slice(2)));
}

/** Submodules and nested clones have rules of their own. */
function groupByWorkTree(root: string, paths: readonly string[]): Map<string | undefined, string[]> {
  const workTrees = new Map<string, string | undefined>();
  const groups = new Map<string | undefined, string[]>();
  for (const path of paths) {
    const folder = dirname(join(root, path));
    if (!workTrees.has(folder)) workTrees.set(folder, workTreeOf(folder));
    const group = groups.get(workTrees.get(folder)) ?? [];
    groups.set(workTrees.get(folder), group);
    group.push(path);
  }
  return groups;
}
