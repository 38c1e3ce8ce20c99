import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, parse, resolve } from "node:path";
import { ancestorsOf, isWithin, realPathOf, statOf, textOf } from "@understudy/base";

export interface GitFolders {
  /** Holds HEAD and the index. */
  own: string;
  /** Holds objects, refs and settings. It differs from `own` in a linked worktree. */
  common: string;
}

const WORKSPACE_FILES = ["pnpm-workspace.yaml", "go.work", "lerna.json", "Cargo.lock", "uv.lock"];

/** The repository or multi-package project that holds `root`, or `root` itself. Never a folder that holds everybody's files. */
export function findProjectTop(root: string, home: string): string {
  const shared = [home, "/tmp", realPathOf(tmpdir()) ?? home, parse(root).root];
  const above = ancestorsOf(root).filter((folder) => !shared.some((path) => isWithin(path, folder)));
  return (
    [root, ...above].find((folder) => gitFoldersOf(folder)) ??
    above.find((folder) => WORKSPACE_FILES.some((name) => existsSync(join(folder, name))) || listsWorkspaces(folder)) ??
    root
  );
}

const listsWorkspaces = (folder: string): boolean =>
  /"workspaces"\s*:/.test(textOf(join(folder, "package.json")) ?? "");

export function gitFoldersOf(top: string): GitFolders | undefined {
  const entry = join(top, ".git");
  if (!statOf(entry)) return undefined;
  const pointer = /^gitdir: (.+)/.exec(textOf(entry) ?? "")?.[1];
  const own = realPathOf(pointer ? resolve(top, pointer.trim()) : entry);
  if (!own || !existsSync(join(own, "HEAD"))) return undefined;
  const common = realPathOf(resolve(own, textOf(join(own, "commondir"))?.trim() ?? "."));
  return common && existsSync(join(common, "objects")) ? { own, common } : undefined;
}

/** Object stores that a clone made with `--shared` or `--reference` depends on. */
export function borrowedObjects({ common }: GitFolders): string[] {
  const objects = join(common, "objects");
  return (textOf(join(objects, "info", "alternates")) ?? "")
    .split("\n")
    .flatMap((line) => (line && realPathOf(resolve(objects, line))) || [])
    .filter((folder) => basename(folder) === "objects");
}
