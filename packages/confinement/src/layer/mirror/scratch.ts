import { readFileSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { entryAt, ifReachable, namesIn } from "@understudy/base";
import { writeMoved } from "./copy.js";
import type { Move } from "./move.js";
import { stampOf } from "./stamp.js";

/** Scripts and reports lie near the top. Tools' caches, which can be large, lie deeper. */
const MAX_DEPTH = 3;
const MAX_FOLDER_ENTRIES = 100;
const MAX_ENTRIES = 1000;
const MAX_BYTES = 16 * 1024 ** 2;

/** Rewrites the text files of a scratch folder that name the moved folder. No link is followed. */
export function relocateScratch(scratch: string, move: Move): void {
  const queue = [{ path: scratch, depth: 0 }];
  for (const { path, depth } of queue) {
    const stats = entryAt(path);
    if (stats?.isDirectory() && depth < MAX_DEPTH) {
      const names = namesIn(path);
      if (depth > 0 && names.length > MAX_FOLDER_ENTRIES) continue;
      const room = Math.max(0, MAX_ENTRIES - queue.length);
      for (const name of names.slice(0, room)) queue.push({ path: join(path, name), depth: depth + 1 });
    } else if (stats?.isFile() && stats.size <= MAX_BYTES) {
      ifReachable(() => {
        const bytes = readFileSync(path);
        const moved = !bytes.includes(0) && move.bytes(bytes);
        if (!moved) return;
        unlinkSync(path);
        writeMoved(path, moved, stampOf(stats));
      });
    }
  }
}
