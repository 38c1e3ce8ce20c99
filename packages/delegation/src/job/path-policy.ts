import { join } from "node:path";
import type { Environment } from "@understudy/base";
import { relativeName } from "@understudy/base";
import { projectTopOf } from "@understudy/confinement";
import { createPathPolicy, type PathOptions, type PathPolicy } from "@understudy/policy";
import type { WorkspaceSpec } from "@understudy/tools";
import type { Contract } from "../schema/contract.js";

/** `base` is the workspace's path from the root that the operator's rules were written for. */
export function pathPolicyFor({ scope, workspace }: Contract, base: string, options: PathOptions): PathPolicy {
  return createPathPolicy({ scope, root: workspace, base, options });
}

/** The repository around a package, which the worker may read. A pinned root is as far up as that goes. */
export function repositoryAround(
  workspace: string,
  base: string,
  server: { rootPinned: boolean; env: Environment; options: PathOptions },
): WorkspaceSpec["enclosing"] {
  const { rootPinned, env, options } = server;
  const serverRoot = join(
    workspace,
    ...base
      .split("/")
      .filter(Boolean)
      .map(() => ".."),
  );
  const root = rootPinned ? serverRoot : projectTopOf(serverRoot, env);
  if (root === workspace) return undefined;
  const anchored = createPathPolicy({ scope: [], options });
  if (root === serverRoot) return { root, paths: anchored };
  // The operator's rules hold both as written and under the server's root.
  const prefix = `${relativeName(root, serverRoot)}/`;
  const names = (path: string) => [path, ...(path.startsWith(prefix) ? [path.slice(prefix.length)] : [])];
  const paths: PathPolicy = {
    ...anchored,
    isSecret: (path) => names(path).some(anchored.isSecret),
    isSecretFile: (path) => names(path).some(anchored.isSecretFile),
    judgeRead: (path) =>
      names(path)
        .map(anchored.judgeRead)
        .find(({ ok }) => !ok) ?? { ok: true },
  };
  return { root, paths };
}
