import type { Stats } from "node:fs";
import { entryAt, namesIn } from "@understudy/base";
import { parentOf } from "../../project/project.js";

/** Reads the user's project without following a link. It remembers folders, so one serves for one moment. */
export interface Original {
  statsAt(path: string): Stats | undefined;
  namesAt(folder: string): string[];
  /** Changes whenever the path is written, replaced or removed, or a folder above it gives way to a file. */
  stampAt(path: string): string;
}

export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

export function readOriginal(top: string): Original {
  const folders = new Map<string, Stats | undefined>([["", entryAt(top)]]);
  const folderAt = (path: string): Stats | undefined => {
    if (!folders.has(path)) folders.set(path, statsAt(path));
    return folders.get(path);
  };
  const statsAt = (path: string) => (folderAt(parentOf(path))?.isDirectory() ? entryAt(`${top}/${path}`) : undefined);
  const obstacleAbove = (path: string): string => {
    if (!path) return "";
    const above = folderAt(parentOf(path));
    if (!above) return obstacleAbove(parentOf(path));
    return above.isDirectory() ? "" : stampOf(above);
  };
  return {
    statsAt,
    namesAt: (folder) => (folderAt(folder)?.isDirectory() ? namesIn(`${top}/${folder}`) : []),
    stampAt(path) {
      const stats = statsAt(path);
      return stats ? stampOf(stats) : `none ${obstacleAbove(path)}`;
    },
  };
}
