import { join, sep } from "node:path";
import { entryAt, realPathOf } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import { filesOfSmallFolder } from "../workspace/small-folder.js";
import type { FileFilter } from "./file-filter.js";
import { isWithinFolder, walkArguments } from "./walk.js";

/** One run of ripgrep. Together, the passes of a search report each file once. */
export interface Pass {
  /** They come last, after any others. */
  args: string[];
  /** The path from the root, for a name that this run prints. */
  pathOf(printed: string): string;
  accepts(path: string): boolean;
  /** In a small folder: the location of every file that this run may open. They are too small to fill the memory. */
  within?: readonly string[];
  /** What the files are decoded as, where they have no byte order mark. */
  encoding?: string;
}

/** Well within the shortest command line, which is Windows's. */
const MAX_ARGUMENT_CHARS = process.platform === "win32" ? 20_000 : 100_000;

/**
 * The walk sees the user's folder and obeys its ignore rules. A draft's own files, and the tracked files that a rule
 * matches, are named beside it.
 */
export async function passesOver(files: Files, folder: string, filter: FileFilter): Promise<Pass[]> {
  const { root, tree, repository } = files;
  const patch = tree.patch();
  const named = [...new Set([...((await repository?.ignored("tracked")) ?? []), ...patch.keys()])].filter(
    (path) => isWithinFolder(path, folder) && filter.matches(path) && isPlainFile(tree.locate(path)),
  );
  const isOnDisk = folder === "." || join(tree.locate(folder)) === join(root, folder);
  if (!isOnDisk) return besides(files, [], named);
  const within = filesOfSmallFolder(join(root, folder));
  const walk: Pass = {
    args: [...(within ? ["--threads=1"] : []), ...walkArguments(files, folder, filter)],
    within,
    pathOf: (printed) => printed.slice("./".length),
    accepts: (path) => !patch.has(path) && filter.accepts(path),
  };
  return besides(files, [walk], named);
}

/** Ripgrep opens whatever it is given by name, through links and even if it is a pipe. */
const isPlainFile = (absolute: string): boolean =>
  entryAt(absolute)?.isFile() === true && realPathOf(absolute) === join(absolute);

/** Takes these files out of the passes, and gives them passes of their own. */
export function besides({ tree }: Files, passes: readonly Pass[], paths: readonly string[], encoding?: string): Pass[] {
  if (paths.length === 0) return [...passes];
  const taken = new Set(paths);
  const byLocation = new Map(paths.map((path) => [tree.locate(path).replaceAll(sep, "/"), path]));
  const batches: string[][] = [];
  let room = 0;
  for (const location of byLocation.keys()) {
    if (location.length >= room) {
      batches.push([]);
      room = MAX_ARGUMENT_CHARS;
    }
    room -= location.length + 1;
    batches.at(-1)?.push(location);
  }
  const pathOf = (printed: string) => byLocation.get(printed) ?? printed;
  return [
    ...passes.map((pass) => ({ ...pass, accepts: (path: string) => !taken.has(path) && pass.accepts(path) })),
    ...batches.map((batch) => ({ args: ["--", ...batch], pathOf, accepts: () => true, encoding })),
  ];
}
