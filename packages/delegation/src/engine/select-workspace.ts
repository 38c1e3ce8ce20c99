import { realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { failure, type Outcome } from "@understudy/base";
import { createPathPolicy, splitsRule } from "@understudy/policy";
import { listWorktrees } from "./git/queries.js";
import type { Services } from "./services.js";

/** The path of `inner` from `outer`, with `/` and empty for the folder itself; undefined when it lies outside. */
export function pathWithin(outer: string, inner: string): string | undefined {
  const path = relative(outer, inner);
  return path === ".." || path.startsWith(`..${sep}`) || isAbsolute(path) ? undefined : path.replaceAll(sep, "/");
}

function realFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

export interface SelectedWorkspace {
  workspace: string;
  /** The workspace's path from the root or worktree that holds it, where the operator's path rules are anchored. */
  base: string;
}

/** Accepts the root, a folder under it, or (unless the root is pinned) a worktree of the same repository. */
export async function selectWorkspace(
  given: string | undefined,
  services: Services,
): Promise<Outcome<SelectedWorkspace>> {
  const { root, rootPinned, env, options } = services;
  const wanted = resolve(root, given ?? ".");
  const workspace = realFolder(wanted);
  if (!workspace) return failure("workspace_missing", `The workspace ${wanted} is not an existing folder.`);
  if (workspace === root) return { ok: true, workspace, base: "" };

  // A worktree may lie inside the root (hosts put them under .claude/), so the closest holder decides.
  const holders = rootPinned ? [root] : [root, ...(await listWorktrees(root, env))];
  const [base] = holders.flatMap((holder) => pathWithin(holder, workspace) ?? []).sort((a, b) => a.length - b.length);
  if (base === undefined) {
    const other = rootPinned ? ", which the operator pinned" : " and is no worktree of its repository";
    return failure("workspace_outside", `The workspace ${workspace} is outside the root ${root}${other}.`);
  }
  const paths = createPathPolicy({ options: options.tools });
  if (base && (!paths.judgeWrite(base).ok || splitsRule(base))) {
    const kinds = "secret, protected, version-control or dependency";
    return failure("workspace_refused", `The workspace ${workspace} is a ${kinds} folder. Name a project folder.`);
  }
  return { ok: true, workspace, base };
}
