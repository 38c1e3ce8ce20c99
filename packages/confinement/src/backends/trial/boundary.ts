import { existsSync } from "node:fs";
import { SYSTEM_FOLDERS } from "../../toolchain/system.js";
import type { Boundary, View } from "../boundary.js";

/** Opens the view, the system's programs and `own`, and nothing else. */
export function trialBoundary(top: string, view: View, own: string, privateFolder: string): Boundary {
  const shared = { folder: own, shownAt: own };
  return {
    top,
    view,
    home: shared,
    temporary: shared,
    buildCache: shared,
    privateFolder,
    stateFolder: privateFolder,
    readable: SYSTEM_FOLDERS.filter((path) => existsSync(path)),
    writable: [],
    downloads: [],
    hidden: [],
    cleanCopies: [],
    network: "closed",
    ports: [],
  };
}
