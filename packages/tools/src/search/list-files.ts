import type { Outcome } from "../outcome.js";
import type { Files } from "../workspace/files.js";
import type { FileFilter } from "./file-filter.js";
import { firstByPath } from "./first-by-path.js";
import { ripgrep } from "./ripgrep.js";
import { isShown, walkArguments } from "./walk.js";

export interface FileList {
  paths: string[];
  total: number;
  /** False when `total` is so large that it may count a few secret files. */
  exact: boolean;
  unreadable: string[];
}

/** Judging a name costs more than finding it, so past this many only those that may be shown are judged. */
const MAX_COUNTED_EXACTLY = 1000;

export async function listFiles(
  files: Files,
  folder: string,
  filter: FileFilter,
  limit: number,
  signal?: AbortSignal,
): Promise<Outcome<FileList>> {
  const first = firstByPath<{ path: string }>(limit);
  let [found, hidden, pending] = [0, 0, ""];
  const walked = await ripgrep(files, {
    args: ["--files", ...walkArguments(files, folder, filter)],
    signal,
    onOutput(text) {
      const names = (pending + text).split("\0");
      pending = names.pop() ?? "";
      for (const name of names) {
        const path = name.slice("./".length);
        if (!filter.accepts(path)) continue;
        if (++found > MAX_COUNTED_EXACTLY && !first.wants(path)) continue;
        if (isShown(files, path)) first.add({ path });
        else hidden++;
      }
    },
  });
  if (!walked.ok) return walked;
  const paths = first.sorted().map(({ path }) => path);
  const exact = found <= MAX_COUNTED_EXACTLY || paths.length < limit;
  return { ok: true, paths, total: exact ? found - hidden : found, exact, unreadable: walked.unreadable };
}
