import type { Outcome } from "@understudy/base";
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

/** Past this many files, it is not worth judging each one just to count it. */
const MAX_COUNTED_EXACTLY = 1000;

export async function listFiles(
  files: Files,
  folder: string,
  filter: FileFilter,
  limit: number,
  signal?: AbortSignal,
): Promise<Outcome<FileList>> {
  const admits = (path: string) => isShown(files, path);
  const first = firstByPath<{ path: string }>(limit, admits);
  const few: string[] = [];
  let [found, pending] = [0, ""];
  const walked = await ripgrep(files, {
    args: ["--files", ...walkArguments(files, folder, filter)],
    signal,
    onOutput(text) {
      const names = (pending + text).split("\0");
      pending = names.pop() ?? "";
      for (const name of names) {
        const path = name.slice("./".length);
        if (!filter.accepts(path)) continue;
        if (++found <= MAX_COUNTED_EXACTLY) few.push(path);
        if (first.wants(path)) first.add({ path });
      }
    },
  });
  if (!walked.ok) return walked;
  const paths = first.sorted().map(({ path }) => path);
  const { unreadable } = walked;
  if (paths.length < limit) return { ok: true, paths, total: paths.length, exact: true, unreadable };
  const exact = found === few.length;
  return { ok: true, paths, total: exact ? few.filter(admits).length : found, exact, unreadable };
}
