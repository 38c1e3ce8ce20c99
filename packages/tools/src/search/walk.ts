import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ancestorsOf } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import type { FileFilter } from "./file-filter.js";

/** Keeps the command line short. */
const MAX_PRUNED = 200;

/** Ripgrep's arguments for walking one folder. They come last, after any others. */
export function walkArguments(files: Files, folder: string, { names, stem }: FileFilter): string[] {
  return [
    "--hidden",
    "--no-ignore-messages",
    ...ignoreArguments(files, folder),
    // Only to save the walk. What may be shown is for the policy to say.
    ...[...files.paths.vcsFolders, ...foldersBeside(files.root, stem)].map((glob) => `--glob=!${glob}`),
    // A file type narrows the walk, where `--glob` would override the ignore files.
    ...names.flatMap((name) => [`--type-add=wanted:${name}`, "--type=wanted"]),
    "--",
    folder === "." ? "./" : `./${folder}`,
  ];
}

/** Starting the walk at the stem would be simpler, but ripgrep would then enter it even if it is ignored. */
function foldersBeside(root: string, stem: readonly string[]): string[] {
  const beside: string[] = [];
  let parent = "";
  for (const name of stem) {
    const entries = readdirSync(join(root, parent), { withFileTypes: true });
    const folders = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
    const others = folders.filter((other) => other !== name && /^[\w.-]+$/.test(other));
    beside.push(...others.slice(0, MAX_PRUNED - beside.length).map((other) => `${parent}/${other}`));
    if (!folders.includes(name)) break;
    parent += `/${name}`;
  }
  return beside;
}

const hasIgnoreFile = (folder: string) => existsSync(join(folder, ".gitignore"));

function ignoreArguments({ root, repository }: Files, folder: string): string[] {
  // Only rules that git knows too, since it is git that names the tracked and the skipped files among their matches.
  if (repository) return ["--no-ignore-dot", ...repository.searchIgnoreFiles().map((file) => `--ignore-file=${file}`)];
  const above = ancestorsOf(root);
  if ([root, ...above].some((place) => existsSync(join(place, ".git")))) return [];
  if (!above.some(hasIgnoreFile)) return ["--no-require-git"];
  // Without a repository to stop at, ripgrep would obey a stray ignore file anywhere above, such as `*` at home.
  const own = folder !== "." && hasIgnoreFile(root) ? ["--ignore-file=.gitignore"] : [];
  return ["--no-require-git", "--no-ignore-parent", ...own];
}

/** The read rules, for a path that ripgrep printed and that therefore needs no normalising. */
export const isShown = ({ paths }: Files, path: string): boolean =>
  !paths.isSecretFile(path) && !paths.isVcsInternal(path);

export const isWithinFolder = (path: string, folder: string): boolean =>
  folder === "." || path.startsWith(`${folder}/`);
