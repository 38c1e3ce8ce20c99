import { constants, copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ifReachable } from "@understudy/base";

/** Whether a copy of this file in that folder would share its blocks. */
export function canClone(file: string, folder: string): boolean {
  const trial = join(folder, "clone-trial");
  const isCloned = ifReachable(() => {
    copyFileSync(file, trial, constants.COPYFILE_FICLONE_FORCE);
    return true;
  });
  rmSync(trial, { force: true });
  return isCloned === true;
}
