import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { shownPath } from "../text/numbered.js";
import type { Files } from "../workspace/files.js";

const MAX_NAMED = 3;

export const NOT_SEARCHED = "Secret files, links and ignored files are left out; `path` may name an ignored folder.";

/** Ripgrep's arguments for walking one folder. They come last, after any others. */
export function walkArguments(files: Files, folder: string, names: readonly string[]): string[] {
  return [
    "--hidden",
    "--no-ignore-messages",
    "--path-separator=/",
    "--null",
    ...ignoreArguments(files, folder),
    // Only to save the walk. What may be shown is for the policy to say.
    ...files.paths.vcsFolders.map((name) => `--glob=!${name}`),
    // A file type narrows the walk, where `--glob` would override the ignore files.
    ...names.flatMap((name) => [`--type-add=wanted:${name}`, "--type=wanted"]),
    "--",
    folder === "." ? "./" : `./${folder}`,
  ];
}

function upwards(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upwards(dirname(folder))];
}

const hasIgnoreFile = (folder: string) => existsSync(join(folder, ".gitignore"));

function ignoreArguments({ root, isCopy }: Files, folder: string): string[] {
  const [, ...above] = upwards(root);
  if ([root, ...(isCopy ? [] : above)].some((place) => existsSync(join(place, ".git")))) return [];
  if (!above.some(hasIgnoreFile)) return ["--no-require-git"];
  // Without a repository to stop at, ripgrep would obey a stray ignore file anywhere above, such as `*` at home.
  const own = folder !== "." && hasIgnoreFile(root) ? ["--ignore-file=.gitignore"] : [];
  return ["--no-require-git", "--no-ignore-parent", ...own];
}

export function unreadableNotice(files: Files, unreadable: readonly string[]): string[] {
  const paths = unreadable.filter((path) => files.paths.judgeRead(path).ok).sort();
  if (paths.length === 0) return [];
  const others = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "";
  return [`[Could not read ${paths.slice(0, MAX_NAMED).map(shownPath).join(", ")}${others}.]`];
}
