import type { Outcome } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import type { FileFilter } from "./file-filter.js";
import { firstByPath } from "./first-by-path.js";
import { type Pass, passesOver } from "./passes.js";
import { ripgrep } from "./ripgrep.js";
import { isShown } from "./walk.js";

export interface FileList {
  paths: string[];
  total: number;
  /** False when `total` is so large that it may count a few secret files. */
  exact: boolean;
  unreadable: string[];
}

/** Past this many files, it is not worth judging each one just to count it. */
const MAX_COUNTED_EXACTLY = 1000;

/** A lead byte without what must follow it, or a following byte without its lead. */
const NOT_UTF8 = String.raw`(?-u)[\xc2-\xff](?:[^\x80-\xbf]|$)|(?:^|[\x00-\x7f])[\x80-\xc1]|[\xc2-\xdf][\x80-\xbf]{2}|[\xe0-\xff][\x80-\xbf](?:[^\x80-\xbf]|$)`;

async function forEachPath(
  files: Files,
  { passes, args, signal }: { passes: readonly Pass[]; args: string[]; signal: AbortSignal | undefined },
  visit: (path: string) => void,
): Promise<Outcome<{ unreadable: string[] }>> {
  const unreadable: string[] = [];
  for (const pass of passes) {
    let pending = "";
    const ran = await ripgrep(files, {
      args: [...args, ...pass.args],
      capsMemory: !pass.within && !args.includes("--files"),
      signal,
      onOutput(text) {
        const names = (pending + text).split("\0");
        pending = names.pop() ?? "";
        for (const name of names) {
          const path = pass.pathOf(name);
          if (pass.accepts(path)) visit(path);
        }
      },
    });
    if (!ran.ok) return ran;
    unreadable.push(...ran.unreadable.map(pass.pathOf));
  }
  return { ok: true, unreadable };
}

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
  let found = 0;
  const passes = await passesOver(files, folder, filter);
  const walked = await forEachPath(files, { passes, args: ["--files"], signal }, (path) => {
    if (++found <= MAX_COUNTED_EXACTLY) few.push(path);
    if (first.wants(path)) first.add({ path });
  });
  if (!walked.ok) return walked;
  const paths = first.sorted().map(({ path }) => path);
  const { unreadable } = walked;
  if (paths.length < limit) return { ok: true, paths, total: paths.length, exact: true, unreadable };
  const exact = found === few.length;
  return { ok: true, paths, total: exact ? few.filter(admits).length : found, exact, unreadable };
}

/** The text files of a search that are neither UTF-8 nor marked as UTF-16. */
export const listOtherEncodings = (files: Files, passes: readonly Pass[], signal: AbortSignal | undefined) =>
  listMatching(files, passes, [`--regexp=${NOT_UTF8}`], signal);

export async function listMatching(
  files: Files,
  passes: readonly Pass[],
  query: readonly string[],
  signal: AbortSignal | undefined,
): Promise<Outcome<{ paths: string[] }>> {
  const paths: string[] = [];
  const args = ["--files-with-matches", ...query];
  const searched = await forEachPath(files, { passes, args, signal }, (path) => {
    if (isShown(files, path)) paths.push(path);
  });
  return searched.ok ? { ok: true, paths } : searched;
}
