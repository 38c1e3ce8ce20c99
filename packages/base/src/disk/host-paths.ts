import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, relative, sep } from "node:path";
import { isSystemError } from "./system-errors.js";

export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** The folders above a path, nearest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

/** Drops repeats, and paths that lie within another. */
export function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => !ancestorsOf(path).some((folder) => all.has(folder)));
}

/** For looking around the host, where a thing that cannot be reached is as good as absent. */
export function ifReachable<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

export const statOf = (path: string): Stats | undefined => ifReachable(() => statSync(path, { throwIfNoEntry: false }));

export const entryAt = (path: string): Stats | undefined =>
  ifReachable(() => lstatSync(path, { throwIfNoEntry: false }));

export const realPathOf = (path: string): string | undefined => ifReachable(() => realpathSync.native(path));

/** Whether a real path is the home folder, a folder above it or the top of a file system: too wide for a workspace. */
export const holdsHome = (folder: string, home = homedir()): boolean =>
  dirname(folder) === folder || isWithin(realPathOf(home) ?? home, folder);

export const namesIn = (folder: string): string[] => (statOf(folder) && ifReachable(() => readdirSync(folder))) ?? [];

/** Only of a regular file, since opening a named pipe would wait for ever. */
export const textOf = (path: string): string | undefined =>
  statOf(path)?.isFile() ? ifReachable(() => readFileSync(path, "utf8")) : undefined;

/** With `/` on every platform. */
export const relativeName = (root: string, path: string): string => relative(root, path).replaceAll(sep, "/") || ".";
