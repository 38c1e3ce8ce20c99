import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { removeTree } from "@understudy/base";
import { type Claim, shareFolder } from "../state/claim.js";
import { CACHES, JOBS, MIRRORS, projectFolder } from "../state/layout.js";

/** Where one job keeps things in the state folder. */
export interface JobFolders {
  state: string;
  own: string;
  mirrors: string;
  buildCache(user: "checks" | "worker"): string;
  /** A file with this content, made once. */
  fileWith(content: string | Buffer): string;
  remove(): Promise<void>;
}

export function makeJobFolders(stateFolder: string, top: string): JobFolders {
  mkdirSync(join(stateFolder, JOBS), { recursive: true, mode: 0o700 });
  const state = realpathSync.native(stateFolder);
  const own = mkdtempSync(join(state, JOBS, "j"));
  shareFolder(own);
  const claims = new Map<string, Claim>();
  const files = new Map<string, string>();
  return {
    state,
    own,
    mirrors: projectFolder(state, MIRRORS, top),
    buildCache(user) {
      const folder = join(projectFolder(state, CACHES, top), user);
      if (!claims.has(user)) claims.set(user, shareFolder(folder));
      mkdirSync(join(folder, "files"), { recursive: true });
      return join(folder, "files");
    },
    fileWith(content) {
      const key = Buffer.from(content).toString("latin1");
      const file = files.get(key) ?? join(own, `file-${files.size}`);
      if (!files.has(key)) writeFileSync(file, content);
      files.set(key, file);
      return file;
    },
    async remove() {
      for (const claim of claims.values()) claim.release();
      await removeTree(own);
    },
  };
}
