import { createHash } from "node:crypto";
import { closeSync, readFileSync, type Stats } from "node:fs";
import type { Outcome } from "@understudy/base";
import type { Files } from "./files.js";
import type { Access, Place } from "./locate.js";
import { type OpenFile, openFile } from "./open-file.js";

export interface Snapshot {
  stats: Stats;
  /** Absent for a file too large to edit, which is never held whole. */
  bytes?: Buffer;
  /** Differs whenever the content does. */
  version: string;
}

export const versionOf = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("base64url");

export function snapshotOf(files: Files, { fd, stats }: OpenFile): Snapshot {
  if (stats.size > files.maxWriteBytes) return { stats, version: `${stats.size}@${stats.mtimeMs}` };
  const bytes = readFileSync(fd);
  return { stats, bytes, version: versionOf(bytes) };
}

export function takeSnapshot(files: Files, place: Place, access: Access): Outcome<Snapshot> {
  const file = openFile(files, place, access);
  if (!file.ok) return file;
  try {
    return { ok: true, ...snapshotOf(files, file) };
  } finally {
    closeSync(file.fd);
  }
}
