import { relativeName } from "@understudy/base";
import type { PathPolicy } from "@understudy/policy";

/** A folder and the policy's rules for it. Every rule takes a path from `top`, with `/`. */
export interface Project {
  top: string;
  isSecret(path: string): boolean;
  /** For a path that is known to be a file. */
  isSecretFile(path: string): boolean;
  /** Secret because the operator says so, and not only by its look. */
  isListedSecret(path: string): boolean;
  isDependency(path: string): boolean;
  isVcsInternal(path: string): boolean;
  /** They match every secret file, or the file of which it is a copy, except in a folder whose files are all secret. */
  secretGlobs: readonly string[];
}

/** `paths` speaks of paths from `root`. Around the root, it is asked about paths from `top`. */
export function describeProject(top: string, root: string, paths: PathPolicy): Project {
  const prefix = root === top ? "" : `${relativeName(top, root)}/`;
  const rule = (applies: (path: string) => boolean) => (path: string) =>
    !prefix.startsWith(`${path}/`) && applies(path.startsWith(prefix) ? path.slice(prefix.length) : path);
  return {
    top,
    isSecret: rule(paths.isSecret),
    isSecretFile: rule(paths.isSecretFile),
    isListedSecret: rule(paths.isListedSecret),
    isDependency: rule(paths.isDependency),
    isVcsInternal: rule(paths.isVcsInternal),
    secretGlobs: paths.secretGlobs,
  };
}

export const childOf = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** The top itself is the empty path. */
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The folders between the top and a path, nearest first. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) folders.push(folder);
  return folders;
}
