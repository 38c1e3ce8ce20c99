import { closeSync, constants, fstatSync, openSync, realpathSync, type Stats } from "node:fs";
import { normalize } from "node:path";
import { type Failure, failure, type Outcome } from "@understudy/base";
import { secretRefusal } from "@understudy/policy";
import type { Files } from "./files.js";
import { isLinkedSource } from "./hard-links.js";
import { type Access, type Place, statEntry } from "./locate.js";
import { notFound } from "./missing.js";

export interface OpenFile {
  fd: number;
  stats: Stats;
}

/** The rules that depend on what stands at a path, and not only on its name. */
export function judgeKind(files: Files, path: string, stats: Stats, access: Access): Failure | undefined {
  if (stats.isDirectory()) return failure("is_folder", `${path} is a folder. Name a file; Glob lists them.`);
  if (!stats.isFile()) {
    return failure("special_file", `Refused: ${path} is a pipe, socket or device. Use regular files only.`);
  }
  if (files.paths.isSecretFile(path)) return secretRefusal(path);
  // Package managers link installed files from their store.
  const mayBeLinked = () =>
    (access === "judgeRead" && files.paths.isDependency(path)) || isLinkedSource(files, path, stats);
  if (stats.nlink > 1 && !mayBeLinked()) {
    return failure(
      "hard_link",
      `Refused: ${path} is untracked or secret, and has other hard links that may be outside the workspace. Work without it, or report it.`,
    );
  }
  return undefined;
}

export const pathChanged = (path: string): Failure =>
  failure("path_changed", `Refused: ${path} was replaced while it was being opened. Try again.`);

/** Opens a located file and confirms that it is still the one that was judged. The caller closes it. */
export function openFile(files: Files, { path, absolute }: Place, access: Access): Outcome<OpenFile> {
  const entry = statEntry(absolute);
  if (!entry) return notFound(path);
  if (entry.isSymbolicLink()) return pathChanged(path);
  // Judged before opening too, since merely opening a pipe or a device has effects.
  const wrongKind = judgeKind(files, path, entry, access);
  if (wrongKind) return wrongKind;
  const fd = openSync(absolute, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  let confirmed = false;
  try {
    const stats = fstatSync(fd);
    confirmed = realpathSync.native(absolute) === normalize(absolute) && isSameFile(stats, entry);
    return confirmed ? { ok: true, fd, stats } : pathChanged(path);
  } finally {
    if (!confirmed) closeSync(fd);
  }
}

/** On Windows, some versions of Node give `lstat` no device number, or another than `fstat`. */
export const isSameFile = (one: Stats, other: Stats): boolean =>
  one.ino === other.ino && (one.dev === other.dev || process.platform === "win32");

export async function withFile<Value>(
  files: Files,
  place: Place,
  use: (file: OpenFile) => Value | Promise<Value>,
): Promise<Value | Failure> {
  const file = openFile(files, place, "judgeRead");
  if (!file.ok) return file;
  try {
    return await use(file);
  } finally {
    closeSync(file.fd);
  }
}
