import { existsSync } from "node:fs";
import { join } from "node:path";
import { abbreviate } from "@understudy/base";
import { shownPath } from "../text/numbered.js";
import type { Files } from "../workspace/files.js";
import type { FileFilter } from "./file-filter.js";
import { isShown, isWithinFolder } from "./walk.js";

const MAX_NAMED = 3;
const MAX_NAME_CHARS = 100;

/** Names the first few of the paths, if there are any. */
export function noticeOf(paths: readonly string[], words: (names: string) => string): string[] {
  if (paths.length === 0) return [];
  const named = paths.slice(0, MAX_NAMED).map((path) => abbreviate(shownPath(path), MAX_NAME_CHARS));
  return [`[${words(named.join(", ") + (paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : ""))}]`];
}

export const unreadableNotice = (files: Files, unreadable: readonly string[]): string[] =>
  noticeOf(unreadable.filter((path) => isShown(files, path)).sort(), (names) => `Could not read ${names}.`);

/** Names what the ignore rules kept from a search and could have matched. Without git, only that there are rules. */
export async function ignoredNotice(files: Files, folder: string, filter: FileFilter): Promise<string[]> {
  if (!files.repository) {
    const hasRules = [".", folder].some((place) =>
      [".gitignore", ".ignore"].some((name) => existsSync(join(files.root, place, name))),
    );
    return hasRules ? ["[Ignored files are left out; `path` may name them.]"] : [];
  }
  const stem = filter.stem.map((name) => `${name}/`).join("");
  const couldMatch = (path: string) =>
    path.endsWith("/") ? path.startsWith(stem) || stem.startsWith(path) : filter.matches(path);
  const skipped = (await files.repository.ignored("untracked")).filter(
    (path) =>
      path !== `${folder}/` &&
      path !== "./" &&
      isWithinFolder(path, folder) &&
      couldMatch(path) &&
      isShown(files, path.replace(/\/$/, "")),
  );
  // Git names a folder that holds only ignored files, and then those files too.
  const outermost = skipped.filter(
    (path, index) => !(skipped[index - 1]?.endsWith("/") && path.startsWith(skipped[index - 1] ?? "")),
  );
  const rank = (path: string) => (files.paths.isDependency(path) || /(?:^|\/)(?:\.|__)/.test(path) ? 1 : 0);
  return noticeOf(
    outermost.sort((one, other) => rank(one) - rank(other)),
    (names) => `Ignored, so left out unless \`path\` names them: ${names}.`,
  );
}
