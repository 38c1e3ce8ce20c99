import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { HeadMark } from "../git/index.js";
import type { StoredTreeState } from "../watch/state.js";
import { parseWhole } from "./log.js";
import type { Version } from "./version.js";

export interface PendingWrite {
  files: { path: string; before: Version; ignored: boolean }[];
  missingFolders: string[];
}

export interface PendingCommand {
  tree: StoredTreeState;
  /** By repository folder. */
  heads: [string, HeadMark][];
}

/** A write or a command that has begun: enough for a later process to work out what it did. */
export interface Pending {
  id: number;
  root: string;
  origin: string;
  startedAt: number;
  write?: PendingWrite;
  command?: PendingCommand;
}

/** Holds what is needed only while the job runs. */
export const scratchIn = (folder: string): string => join(folder, "scratch");

const fileFor = (folder: string, id: number) => join(scratchIn(folder), `pending-${id}.json`);

export function savePending(folder: string, pending: Pending): void {
  writeFileSync(fileFor(folder, pending.id), JSON.stringify(pending), { mode: 0o600 });
}

export function dropPending(folder: string, id: number): void {
  rmSync(fileFor(folder, id), { force: true });
}

/** A file that was cut short is left out: its write or command never began. */
export function listPending(folder: string): Pending[] {
  const scratch = scratchIn(folder);
  if (!existsSync(scratch)) return [];
  return readdirSync(scratch)
    .filter((name) => name.startsWith("pending-"))
    .flatMap((name) => (parseWhole(readFileSync(join(scratch, name), "utf8")) as Pending | undefined) ?? [])
    .sort((a, b) => a.id - b.id);
}
