import { chmodSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ifReachable } from "../host-paths.js";

/** A runner's temporary folders. */
export interface Scratch {
  /** Holds the others, and our own files. Commands can neither read nor write it. */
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
  mkdirSync(temporary, { recursive: true });
  return { private: folder, home, temporary };
}

export async function removeScratch(scratch: Scratch): Promise<void> {
  const remove = () => rm(scratch.private, { recursive: true, force: true });
  await remove().catch(() => {
    // Go, for one, leaves read-only folders behind.
    makeRemovable(scratch.private);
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
