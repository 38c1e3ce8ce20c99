import { accessSync, constants, type Stats } from "node:fs";
import { entryAt, ifReachable } from "@understudy/base";
import { childOf } from "./project.js";
import type { Survey } from "./survey.js";

/** Beyond this, only one file of each folder is looked at. */
const MAX_FILES = 20_000;

/** A file or folder that the user may write although it has another owner or group. An overlay cannot copy it up. */
export function findForeignPath(top: string, survey: Survey): string | undefined {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  const isForeign = (path: string, stats: Stats | undefined) =>
    stats &&
    (stats.uid !== uid || stats.gid !== gid) &&
    ifReachable(() => accessSync(`${top}/${path}`, constants.W_OK) ?? true);
  let seen = 0;
  for (const [folder, { stats, names }] of survey.listings) {
    if (folder && isForeign(folder, stats)) return folder;
    seen += names.length;
    const paths = (seen > MAX_FILES ? names.slice(-1) : names).map((name) => childOf(folder, name));
    const found = paths.find((path) => isForeign(path, entryAt(`${top}/${path}`)));
    if (found) return found;
  }
  return undefined;
}
