import { delimiter, isAbsolute, join } from "node:path";
import { isWithin, realPathOf, statOf } from "../disk/host-paths.js";

export type Environment = Readonly<Record<string, string | undefined>>;

const SUFFIXES = process.platform === "win32" ? [".exe", ".cmd", ".bat", ".com"] : [""];

export const searchPathOf = (env: Environment): string[] =>
  (env.PATH ?? env.Path ?? "").split(delimiter).filter((folder) => isAbsolute(folder));

export function isProgram(path: string): boolean {
  const stats = statOf(path);
  return stats?.isFile() === true && (process.platform === "win32" || (stats.mode & 0o111) !== 0);
}

/** The first that `accepts` takes. */
export function programIn(
  folders: readonly string[],
  name: string,
  accepts: (path: string) => boolean = () => true,
): string | undefined {
  const names = SUFFIXES.some((suffix) => name.endsWith(suffix)) ? [name] : SUFFIXES.map((suffix) => name + suffix);
  return folders
    .flatMap((folder) => names.map((each) => join(folder, each)))
    .find((path) => isProgram(path) && accepts(path));
}

/** The absolute path of a program on PATH. One that lies in `root`, or leads there, is passed over. */
export function findProgram(name: string, env: Environment, root?: string): string | undefined {
  if (root === undefined) return programIn(searchPathOf(env), name);
  const realRoot = realPathOf(root) ?? root;
  const isOutside = (path: string) => !isWithin(path, root) && !isWithin(realPathOf(path) ?? path, realRoot);
  return programIn(searchPathOf(env), name, (path) => isOutside(path) && isOutside(join(path, "..")));
}
