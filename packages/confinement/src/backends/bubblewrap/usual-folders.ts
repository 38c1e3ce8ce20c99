import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { ifReachable, isWithin } from "@understudy/base";
import type { Boundary } from "../boundary.js";
import type { Mount } from "./mount.js";

const USUAL_FOLDERS = ["/home", "/opt", "/root", "/srv"];
const SECOND_TEMPORARY = "/var/tmp";

/** Empty stand-ins for folders that tests take for granted. One that is closed to the user is closed here too. */
export function usualFolders({ temporary, privateFolder }: Boundary, mounts: readonly Mount[]): Mount[] {
  const isFree = (path: string) => !mounts.some(({ at }) => isWithin(at, path) || isWithin(path, at));
  const standIns = USUAL_FOLDERS.filter((at) => isFree(at) && existsSync(at)).map((at) => {
    if (ifReachable(() => accessSync(at, constants.R_OK) ?? true)) return { at, args: ["--dir", at] };
    const closed = join(privateFolder, "closed");
    mkdirSync(closed, { recursive: true, mode: 0 });
    return { at, args: ["--ro-bind", closed, at] };
  });
  const link = { at: SECOND_TEMPORARY, args: ["--symlink", temporary.shownAt, SECOND_TEMPORARY] };
  return isFree(SECOND_TEMPORARY) ? [...standIns, link] : standIns;
}
