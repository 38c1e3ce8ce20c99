import { lstatSync, rmSync, unlinkSync } from "node:fs";
import { chmod, lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { entryAt } from "./host-paths.js";

async function unlockFolders(path: string): Promise<void> {
  if (!(await lstat(path).catch(() => undefined))?.isDirectory()) return;
  await chmod(path, 0o700).catch(() => {});
  for (const name of await readdir(path).catch(() => [])) await unlockFolders(join(path, name));
}

/** Removes links, never what they lead to. Some tools, Go's among them, leave folders that their owner may not write. */
export async function removeTree(folder: string): Promise<void> {
  if (!lstatSync(folder, { throwIfNoEntry: false })) return;
  const remove = () => rm(folder, { recursive: true, force: true });
  await remove().catch(() => unlockFolders(folder).then(remove));
}

/** Removes whatever is there. Given a link, the `rmSync` of Node 23 to 24.12 throws or does nothing. */
export function clearPath(path: string): void {
  const stats = entryAt(path);
  if (stats?.isDirectory()) rmSync(path, { recursive: true, force: true });
  else if (stats) unlinkSync(path);
}
