import { randomBytes } from "node:crypto";
import { constants, mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { clearPath, entryAt, ifReachable, removeTree } from "@understudy/base";
import { undottedFolder } from "../state/annex.js";
import { type Claim, claimFolder, shareFolder } from "../state/claim.js";
import { CACHES, JOBS, MIRRORS, projectFolder } from "../state/layout.js";
import { COPYABLE_CACHES } from "../toolchain/build-caches.js";

/** A socket's path may have 103 bytes on macOS, and Python adds 32 to the temporary folder's. */
const MAX_TEMPORARY_BYTES = 70;

/** Where one job keeps things in the state folder. */
export interface JobFolders {
  state: string;
  own: string;
  mirrors: string;
  /** Held until the job ends, since Gradle's processes cannot share a folder between two sandboxes. */
  buildCache(user: "checks" | "worker"): Promise<string>;
  /** A file with this content, made once. */
  fileWith(content: string | Buffer): string;
  /** The folder itself, or a link to it where its path leaves no room for a socket's name. */
  shortPathTo(folder: string): string;
  /** Frees what other jobs may want. */
  release(): void;
  remove(): Promise<void>;
}

export function makeJobFolders(stateFolder: string, top: string, isMounted: boolean): JobFolders {
  mkdirSync(stateFolder, { recursive: true, mode: 0o700 });
  const state = realpathSync.native(stateFolder);
  const store = isMounted ? state : undottedFolder(state);
  mkdirSync(join(store, JOBS), { recursive: true, mode: 0o700 });
  const own = mkdtempSync(join(store, JOBS, "j"));
  const ownClaim = shareFolder(own);
  const claims = new Map<string, Claim & { files: string }>();
  const links = new Map<string, string>();
  const files = new Map<string, string>();
  return {
    state,
    own,
    mirrors: projectFolder(store, MIRRORS, top),
    async buildCache(user) {
      const held = claims.get(user) ?? claimCache(projectFolder(store, CACHES, top), user);
      claims.set(user, held);
      const checks = claims.get("checks");
      if (checks && checks !== held) await seed(held.files, checks.files);
      return held.files;
    },
    fileWith(content) {
      const key = Buffer.from(content).toString("latin1");
      const file = files.get(key) ?? join(own, `file-${files.size}`);
      if (!files.has(key)) writeFileSync(file, content);
      files.set(key, file);
      return file;
    },
    shortPathTo(folder) {
      if (Buffer.byteLength(folder) <= MAX_TEMPORARY_BYTES || process.platform === "win32") return folder;
      const link = links.get(folder) ?? `/tmp/understudy-${randomBytes(6).toString("hex")}`;
      if (!links.has(folder)) ifReachable(() => symlinkSync(folder, link));
      links.set(folder, link);
      return entryAt(link) ? link : folder;
    },
    release() {
      for (const link of links.values()) clearPath(link);
      for (const claim of claims.values()) claim.release();
    },
    remove: () => removeTree(own).finally(ownClaim.release),
  };
}

function claimCache(projectCaches: string, user: string): Claim & { files: string } {
  for (let number = 0; ; number++) {
    const folder = join(projectCaches, `${user}-${number}`);
    const claim = claimFolder(folder);
    if (!claim) continue;
    mkdirSync(join(folder, "files"), { recursive: true });
    return { ...claim, files: join(folder, "files") };
  }
}

/** Spares the worker building again what the checks have built. Nothing ever flows the other way. */
async function seed(cache: string, from: string): Promise<void> {
  for (const name of COPYABLE_CACHES) {
    if (entryAt(join(cache, name)) || !entryAt(join(from, name))?.isDirectory()) continue;
    const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    await cp(join(from, name), join(cache, name), options).catch(() => removeTree(join(cache, name)));
  }
}
