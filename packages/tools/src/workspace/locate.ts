import { lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { type Failure, failure, isMissing, isSystemError, type Outcome } from "@understudy/base";
import { toWorkspacePath } from "@understudy/policy";
import type { Files } from "./files.js";
import { workspaceGone } from "./missing.js";
import { asStored } from "./stored-name.js";

export interface Place {
  /** Links resolved, relative to the root. */
  path: string;
  /** Where the server finds it, which in an isolated job may be the draft. */
  absolute: string;
}

export type Access = "judgeRead" | "judgeWrite";

const MAX_LINKS = 40;

/** Judges a path by the name given and by the name it really has. The file need not exist. */
export function locate(files: Files, given: string, access: Access): Outcome<Place> {
  const named = judgeName(files, given, access);
  if (!named.ok) return named;
  return judgeRealName(files, named.path, resolveLinks(files, join(files.root, named.path)), access);
}

/** As `locate`, but a link at the end of the path stands for itself. */
export function locateEntry(files: Files, given: string, access: Access): Outcome<Place & { given: string }> {
  const named = judgeName(files, given, access);
  if (!named.ok) return named;
  if (named.path === ".") return failure("workspace_root", "Refused: that is the workspace itself. Name a path in it.");
  const folder = resolveLinks(files, join(files.root, dirname(named.path)));
  const place = judgeRealName(files, named.path, folder && join(folder, basename(named.path)), access);
  return place.ok ? { ...place, given: named.path } : place;
}

/** Normalising drops the slash, and a file would then take the name that was meant for a folder. */
export const namesFolder = (given: string): Failure | undefined =>
  /[/\\]$/.test(given) ? failure("is_folder", `${given} names a folder. Give the file's whole path.`) : undefined;

export function statEntry(absolute: string): Stats | undefined {
  try {
    return lstatSync(absolute, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** The path relative to the root, under any of the root's names. Links are not looked at. */
export function relativeName(files: Files, given: string): Outcome<{ path: string }> {
  const named = toWorkspacePath(files.root, given);
  if (named.ok || !isAbsolute(given)) return named;
  return files.rootAliases.map((alias) => toWorkspacePath(alias, given)).find(({ ok }) => ok) ?? named;
}

function judgeName(files: Files, given: string, access: Access): Outcome<{ path: string }> {
  const named = relativeName(files, given);
  if (!named.ok) return named;
  const verdict = files.paths[access](named.path);
  if (!verdict.ok) return verdict;
  // Otherwise a write would quietly make the folder again.
  return statEntry(files.root) ? { ok: true, path: asStored(files, named.path) } : workspaceGone();
}

function judgeRealName(files: Files, name: string, absolute: string | undefined, access: Access): Outcome<Place> {
  if (absolute === undefined) {
    return failure("link_loop", `Refused: ${name} is a loop of links. Name the real file instead.`);
  }
  if (absolute === join(files.root, name)) return placeOf(files, name);
  const real = toWorkspacePath(files.root, absolute);
  if (!real.ok) {
    return failure(real.code, `Refused: ${name} leads through a link out of the workspace. Use files inside it.`);
  }
  const verdict = files.paths[access](real.path);
  if (!verdict.ok) return failure(verdict.code, `${verdict.message} (${name} leads there through a link.)`);
  return placeOf(files, real.path);
}

const placeOf = ({ root, tree }: Files, path: string): Outcome<Place> => ({
  ok: true,
  path,
  absolute: path === "." ? root : tree.locate(path),
});

/** As `realName`, where a draft may have added, replaced or removed a link. */
function resolveLinks(files: Files, absolute: string, links = { left: MAX_LINKS }): string | undefined {
  const { root, tree } = files;
  const patch = tree.patch();
  const named = patch.size > 0 ? toWorkspacePath(root, absolute) : undefined;
  if (!named?.ok) return realName(absolute);
  const names = named.path.split("/");
  for (let count = 1; count <= names.length; count++) {
    const path = names.slice(0, count).join("/");
    if (!tree.stat(path)?.isSymbolicLink()) {
      if (patch.has(path)) return absolute;
      continue;
    }
    const target = resolve(root, dirname(path), readlinkSync(tree.locate(path)), ...names.slice(count));
    return links.left-- > 0 ? resolveLinks(files, target, links) : undefined;
  }
  return realName(absolute);
}

/** Where a file at this path is or would be made, dangling links followed. Undefined for a loop. */
function realName(absolute: string, links = { left: MAX_LINKS }): string | undefined {
  try {
    return realpathSync.native(absolute);
  } catch (error) {
    if (isSystemError(error) && error.code === "ELOOP") return undefined;
    if (!isMissing(error) || dirname(absolute) === absolute) throw error;
  }
  const folder = realName(dirname(absolute), links);
  if (folder === undefined) return undefined;
  const entry = join(folder, basename(absolute));
  if (!statEntry(entry)?.isSymbolicLink()) return entry;
  return links.left-- > 0 ? realName(resolve(folder, readlinkSync(entry)), links) : undefined;
}
