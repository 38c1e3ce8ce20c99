import { createHash } from "node:crypto";
import { join } from "node:path";

/** In the state folder: one folder for each running job, and for each project its mirrors and build caches. */
export const JOBS = "jobs";
export const MIRRORS = "mirrors";
export const CACHES = "caches";

export const projectFolder = (stateFolder: string, kind: typeof MIRRORS | typeof CACHES, top: string): string =>
  join(stateFolder, kind, createHash("sha256").update(top).digest("hex").slice(0, 16));
