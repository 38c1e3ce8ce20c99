import { isUtf8 } from "node:buffer";
import { chmodSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { clearPath, entryAt, namesIn } from "@understudy/base";
import { childOf, parentOf } from "../../project/project.js";
import type { Slot } from "./slot.js";
import { createSnapshot, type Snapshot } from "./snapshot.js";
import { isFolder, modeOf } from "./stamp.js";

const OWNER_ACCESS = 0o700;

/**
 * The mirror's folder. Every write goes through here and is noted, so the snapshot knows what each ancestor is, and no
 * link that a command left is followed.
 */
export interface Tree {
  snapshot: Snapshot;
  locate(path: string): string;
  hasFolder(path: string): boolean;
  /** Makes its parents too, in the place of whatever else is there. */
  makeFolder(path: string, mode?: number): void;
  /** Makes its parents, and removes whatever is there. */
  makeRoomFor(path: string): void;
  /** Clears the place, and has `write` fill it. */
  put(path: string, write: (file: string) => void): void;
  remove(path: string): void;
  /** Whether it was empty. */
  removeIfEmpty(folder: string): boolean;
  noteAll(path: string): void;
  /** Waits until a command's first write would get a later time than our last. */
  settle(): Promise<void>;
}

export function openTree(slot: Slot): Tree {
  const locate = (path: string) => (path ? `${slot.folder}/${path}` : slot.folder);
  const marker = join(slot.shelf, "mirror-marker");
  const snapshot = createSnapshot({ root: slot.folder, marker, beforeListing }, slot.record?.mirror);
  const hasFolder = (path: string) => path === "" || isFolder(snapshot.get(path));
  let hasWritten = false;

  /** Undoes what would let a command keep something out of our sight. */
  function beforeListing(folder: string): void {
    const place = locate(folder);
    const stats = entryAt(place);
    if (folder === "" && !stats?.isDirectory()) {
      clearPath(place);
      mkdirSync(place, { recursive: true });
    } else if (stats?.isDirectory() && (stats.mode & OWNER_ACCESS) !== OWNER_ACCESS) {
      chmodSync(place, stats.mode | OWNER_ACCESS);
    }
    for (const name of readdirSync(place, "buffer")) {
      if (!isUtf8(name)) rmSync(Buffer.concat([Buffer.from(`${place}/`), name]), { recursive: true, force: true });
    }
  }

  function note(path: string): void {
    hasWritten = true;
    snapshot.note(path);
  }

  function remove(path: string): void {
    if (!snapshot.get(path)) return;
    clearPath(locate(path));
    note(path);
  }

  function makeRoomFor(path: string): void {
    const folder = parentOf(path);
    makeFolder(folder);
    remove(path);
    if (!entryAt(locate(path))) return;
    // A disk that ignores case has it under another spelling. It could be a link that leads out of the mirror.
    clearPath(locate(path));
    for (const name of snapshot.namesIn(folder)) note(childOf(folder, name));
  }

  function makeFolder(path: string, mode?: number): void {
    const isNew = !hasFolder(path);
    if (isNew) {
      makeRoomFor(path);
      mkdirSync(locate(path), { recursive: true });
      note(path);
    }
    if (mode === undefined || modeOf(snapshot.get(path) ?? "") === (mode | OWNER_ACCESS)) return;
    chmodSync(locate(path), mode | OWNER_ACCESS);
    note(path);
  }

  function noteAll(path: string): void {
    note(path);
    if (hasFolder(path)) for (const name of namesIn(locate(path))) noteAll(`${path}/${name}`);
  }

  return {
    snapshot,
    locate,
    hasFolder,
    makeFolder,
    makeRoomFor,
    remove,
    noteAll,
    put(path, write) {
      makeRoomFor(path);
      try {
        write(locate(path));
      } finally {
        note(path);
      }
    },
    removeIfEmpty(folder) {
      if (folder === "" || !hasFolder(folder) || !snapshot.isEmpty(folder)) return false;
      rmdirSync(locate(folder));
      note(folder);
      return true;
    },
    async settle() {
      const tick = () => {
        writeFileSync(marker, "tick");
        return lstatSync(marker).ctimeMs;
      };
      if (hasWritten) for (const last = tick(); tick() === last; ) await sleep(1);
      hasWritten = false;
      snapshot.markCurrent();
    },
  };
}
