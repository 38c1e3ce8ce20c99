import { join } from "node:path";
import { entryAt, forEachPaced, type Outcome } from "@understudy/base";
import { scopeFilter } from "../search/file-filter.js";
import { listFiles } from "../search/list-files.js";
import type { Files } from "../workspace/files.js";
import { foldersOf } from "../workspace/folders.js";

/** A disk that keeps whole seconds may date a change up to this much early. */
const COARSE_CLOCK_MS = 2000;

/** Goes by the inode's change time in the user's folder, which no program can set. A removal shows on its folder. */
export async function touchedSince(
  files: Files,
  timeMs: number,
): Promise<Outcome<{ files: string[]; folders: string[] }>> {
  const listed = await listFiles(files, ".", scopeFilter(undefined, files.root), Number.POSITIVE_INFINITY);
  if (!listed.ok) return listed;
  async function touchedAmong(paths: Iterable<string>): Promise<string[]> {
    const touched: string[] = [];
    await forEachPaced(paths, (path) => {
      const changedMs = entryAt(join(files.root, path))?.ctimeMs;
      if (changedMs && changedMs + (changedMs % 1000 === 0 ? COARSE_CLOCK_MS : 0) > timeMs) touched.push(path);
    });
    return touched;
  }
  const folders = await touchedAmong([".", ...foldersOf(listed.paths)]);
  return { ok: true, files: await touchedAmong(listed.paths), folders };
}
