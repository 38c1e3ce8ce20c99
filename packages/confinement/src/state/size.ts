import { join } from "node:path";
import { entryAt, forEachPaced, namesIn } from "@understudy/base";

const BLOCK_BYTES = 512;

/** The space that a folder takes, following no link. */
export async function bytesOnDisk(folder: string): Promise<number> {
  let bytes = 0;
  const paths = [folder];
  await forEachPaced(paths, (path) => {
    const stats = entryAt(path);
    bytes += (stats?.blocks ?? 0) * BLOCK_BYTES;
    if (stats?.isDirectory()) for (const name of namesIn(path)) paths.push(join(path, name));
  });
  return bytes;
}
