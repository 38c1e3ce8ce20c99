import { lstatSync, opendirSync } from "node:fs";
import { join } from "node:path";
import { ifReachable } from "@understudy/base";

const MAX_ENTRIES = 100;
const MAX_BYTES = 2_000_000;

/**
 * The files under a folder so small that looking costs less than a thread or a process would, ignored ones included.
 * Undefined for any other folder, and for one with a repository further down.
 */
export function filesOfSmallFolder(top: string): string[] | undefined {
  const files: string[] = [];
  let [entries, bytes] = [0, 0];
  function isSmall(folder: string): boolean {
    // Not `readdirSync`, which would read a huge folder to its end.
    const listing = opendirSync(folder);
    try {
      for (let entry = listing.readSync(); entry; entry = listing.readSync()) {
        const path = join(folder, entry.name);
        if (entry.name === ".git" && folder === top) continue;
        if (entry.isFile()) {
          files.push(path);
          bytes += lstatSync(path).size;
        }
        if (entry.name === ".git" || ++entries > MAX_ENTRIES || bytes > MAX_BYTES) return false;
        if (entry.isDirectory() && !isSmall(path)) return false;
      }
      return true;
    } finally {
      listing.closeSync();
    }
  }
  return ifReachable(() => isSmall(top)) ? files : undefined;
}
