import type { Stats } from "node:fs";

/** Differs once an entry has changed. A folder's leaves out what it holds. Text, because there are very many. */
export type Stamp = string;

/** For a folder that has no original. */
export const PLAIN_FOLDER: Stamp = `d ${0o40755} 0 0`;

export function stampOf(stats: Stats): Stamp {
  if (stats.isDirectory()) return `d ${stats.mode} 0 ${stats.ino}`;
  const kind = stats.isFile() ? "f" : stats.isSymbolicLink() ? "l" : "?";
  return `${kind} ${stats.mode} ${stats.size} ${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

export const isFolder = (stamp: Stamp | undefined): boolean => stamp?.[0] === "d";
export const isFile = (stamp: Stamp | undefined): boolean => stamp?.[0] === "f";
export const isLink = (stamp: Stamp | undefined): boolean => stamp?.[0] === "l";
export const modeOf = (stamp: Stamp): number => Number(stamp.split(" ", 2)[1]) & 0o777;
export const sizeOf = (stamp: Stamp): number => Number(stamp.split(" ", 3)[2]);
export const timeOf = (stamp: Stamp): number => Number(stamp.split(" ", 5)[4] ?? 0);
