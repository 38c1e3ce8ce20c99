import { chmodSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ifReachable } from "../host-paths.js";

/** A runner's temporary folders. */
export interface Scratch {
  /** Holds the others. */
  folder: string;
  /** Our own files, which commands cannot write. */
  private: string;
  /** The commands' home folder. */
  home: string;
  /** The commands' temporary folder, inside `home`. */
  temporary: string;
}

export function createScratch(): Scratch {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "understudy-")));
  const home = join(folder, "home");
  const temporary = join(home, "tmp");
  const scratch = { folder, private: join(folder, "private"), home, temporary };
  for (const path of [scratch.private, home, temporary]) mkdirSync(path);
  return scratch;
}

export async function removeScratch(scratch: Scratch): Promise<void> {
  const remove = () => rm(scratch.folder, { recursive: true, force: true });
  await remove().catch(() => {
    // Go, for one, leaves read-only folders behind.
    makeRemovable(scratch.folder);
    return remove();
  });
}

function makeRemovable(folder: string): void {
  ifReachable(() => {
    chmodSync(folder, 0o700);
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) makeRemovable(join(folder, entry.name));
    }
  });
}
