import type { Outcome } from "@understudy/base";
import { catchDiskErrors, keepHead } from "@understudy/base";
import { binaryFile, decodeChunks, isBinary } from "../text/decode.js";
import type { Files } from "../workspace/files.js";
import { locate } from "../workspace/locate.js";
import { withFile } from "../workspace/open-file.js";
import { takeSnapshot } from "../workspace/snapshot.js";

/** Read past the cut, so that a secret which straddles it is still recognised. */
const MARGIN_CHARS = 8000;

export async function readText(files: Files, given: string, maxChars: number) {
  const place = locate(files, given, "judgeRead");
  if (!place.ok) return place;
  await files.secretFiles.catchUp();
  return withFile(files, place, async ({ fd, stats }): Promise<Outcome<{ text: string; cut: boolean }>> => {
    let text = "";
    let more = false;
    for await (const chunk of decodeChunks(fd)) {
      text += chunk;
      more = text.length > maxChars + MARGIN_CHARS;
      if (more) break;
    }
    if (isBinary(text)) return binaryFile(place.path, stats.size);
    const masked = files.redactor.maskFile(text.slice(0, maxChars + MARGIN_CHARS), place.path);
    return { ok: true, text: keepHead(masked, maxChars), cut: more || masked.length > maxChars };
  });
}

/** Those of the paths that have changed or gone since the model saw them. */
export async function staleReads(files: Files, paths: Iterable<string> = files.seen.keys()): Promise<string[]> {
  const stale: string[] = [];
  for (const path of paths) {
    const now = await catchDiskErrors(path, () => {
      const place = locate(files, path, "judgeRead");
      return place.ok ? takeSnapshot(files, place, "judgeRead") : place;
    });
    if (!now.ok || now.version !== files.seen.get(path)) stale.push(path);
  }
  return stale.sort();
}
