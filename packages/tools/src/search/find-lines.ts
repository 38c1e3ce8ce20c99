import type { Outcome } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import type { FileFilter } from "./file-filter.js";
import { firstByPath } from "./first-by-path.js";
import { ripgrep } from "./ripgrep.js";
import { isShown, walkArguments } from "./walk.js";

export interface Query {
  regex: string;
  signal: AbortSignal | undefined;
}

export interface Hit {
  line: number;
  /** Of the first match in the line, in UTF-8 bytes after any byte order mark. */
  offset: number;
}

export interface FileHits {
  path: string;
  hits: Hit[];
}

/** Follows the lines of a file that turned out to be binary, and so comes before the next path. */
const BINARY_NOTICE = /^.*: WARNING: stopped searching binary file [^\n]*\n/s;

/** Where the pattern matches: up to `count` lines in each of the first `count` files. Ripgrep's text is not used. */
export async function findLines(
  files: Files,
  query: Query,
  { folder, filter, count, mapped }: { folder: string; filter: FileFilter; count: number; mapped?: boolean },
): Promise<Outcome<{ found: FileHits[]; unreadable: string[] }>> {
  const first = firstByPath<{ path: string; block: string }>(count, (path) => isShown(files, path));
  let pending = "";
  let file: { name: string; kept?: { path: string; block: string } } | undefined;
  // Each line is a path, a NUL and `line:column:offset:text`. The lines of one file come together.
  const onOutput = (text: string) => {
    pending += text;
    let start = 0;
    for (let nul = pending.indexOf("\0"); nul >= 0; nul = pending.indexOf("\0", start)) {
      const end = pending.indexOf("\n", nul) + 1;
      if (end === 0) break;
      const name = pending.slice(start, nul);
      if (name !== file?.name) {
        const own = name.replace(BINARY_NOTICE, "");
        file = { name: own, kept: keep(own.slice("./".length)) };
      }
      if (file.kept) file.kept.block += pending.slice(nul + 1, end);
      start = end;
    }
    pending = pending.slice(start);
  };
  const keep = (path: string) => {
    if (!first.wants(path) || !filter.accepts(path)) return undefined;
    const entry = { path, block: "" };
    first.add(entry);
    return entry;
  };
  // With headings, ripgrep would make two writes for each file instead of one.
  const layout = ["--no-heading", "--with-filename", "--line-number", "--column", "--byte-offset", "--max-columns=1"];
  // To print a column, ripgrep stores every match of the line. One that takes the rest of the line is the only one.
  const args = [
    ...layout,
    mapped ? "--mmap" : "--no-mmap",
    `--max-count=${count}`,
    `--regexp=(?:${query.regex})(?-u:.)*`,
  ];
  const searched = await ripgrep(files, {
    args: [...args, ...walkArguments(files, folder, filter)],
    capsMemory: true,
    signal: query.signal,
    onOutput,
  });
  if (!searched.ok) {
    // Mapping is slower for small files, but searches a line of any length where it lies.
    const mayMap = searched.code === "line_too_long" && !mapped;
    return mayMap ? findLines(files, query, { folder, filter, count, mapped: true }) : searched;
  }
  const found = first.sorted().map(({ path, block }) => ({
    path,
    get hits() {
      return parseHits(block);
    },
  }));
  return { ok: true, found, unreadable: searched.unreadable };
}

const parseHits = (block: string): Hit[] =>
  [...block.matchAll(/^(\d+):(\d+):(\d+):/gm)].map(([, line, column, start]) => ({
    line: Number(line),
    offset: Number(start) + Number(column) - 1,
  }));
