import { chmod, lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";

async function unlockFolders(path: string): Promise<void> {
  if (!(await lstat(path).catch(() => undefined))?.isDirectory()) return;
  await chmod(path, 0o700).catch(() => {});
  for (const name of await readdir(path).catch(() => [])) await unlockFolders(join(path, name));
}

/** Removes links, never what they lead to. Some tools, Go's among them, leave folders that their owner may not write. */
export async function removeTree(folder: string): Promise<void> {
  const remove = () => rm(folder, { recursive: true, force: true });
  await remove().catch(() => unlockFolders(folder).then(remove));
}
