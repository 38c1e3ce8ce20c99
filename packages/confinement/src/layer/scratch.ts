import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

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
