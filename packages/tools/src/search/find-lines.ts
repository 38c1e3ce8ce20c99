import type { Outcome } from "@understudy/base";
import type { Files } from "../workspace/files.js";
import { type FirstByPath, firstByPath } from "./first-by-path.js";
import type { Pass } from "./passes.js";
import { acrossAnyBytes } from "./pattern.js";
import { ripgrep } from "./ripgrep.js";
import { isShown } from "./walk.js";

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
  encoding: string | undefined;
  /** One `line:column:offset:…` for each hit that is kept. */
  printed: string;
  /** The matching lines that ripgrep reported, kept or not. */
  total: number;
}

export interface Wanted {
  files: number;
  hitsPerFile: number;
  /** Whether to go on past those hits, to count the rest. */
  count: boolean;
}

/** Never text and often huge, so reading them would only slow a search. */
const MEDIA_AND_ARCHIVES =
  "*.{png,jpg,jpeg,gif,webp,avif,ico,psd,pdf,mp3,mp4,mov,mkv,webm,wav,ogg,flac,woff,woff2,ttf,otf,zip,gz,tgz,xz,zst,bz2,7z,jar,so,dll,dylib,exe,wasm,iso,parquet,npy,npz,ckpt,onnx,gguf,safetensors}";
export const WITHOUT_MEDIA = [`--type-add=opaque:${MEDIA_AND_ARCHIVES}`, "--type-not=opaque"];

/** With headings, ripgrep would make two writes for each file instead of one. */
const LAYOUT = ["--no-heading", "--with-filename", "--line-number", "--column", "--byte-offset", "--max-columns=1"];

/** Where the pattern matches, in the files whose paths sort first. Ripgrep's text is not used. */
export async function findLines(
  files: Files,
  query: Query,
  passes: readonly Pass[],
  wanted: Wanted,
  mapped = false,
): Promise<Outcome<{ found: FileHits[]; unreadable: string[] }>> {
  const first = firstByPath<FileHits>(wanted.files, (path) => isShown(files, path));
  const unreadable: string[] = [];
  const args = [
    ...LAYOUT,
    // Ripgrep would pass over a file with one NUL in silence. Which files are binary is decided as Read decides it.
    "--text",
    ...WITHOUT_MEDIA,
    mapped ? "--mmap" : "--no-mmap",
    ...(wanted.count ? [] : [`--max-count=${wanted.hitsPerFile}`]),
    // To print a column, ripgrep stores every match of the line. One that takes the rest of the line is the only one.
    `--regexp=(?:${acrossAnyBytes(query.regex)})(?-u:.)*`,
  ];
  for (const pass of passes) {
    const searched = await ripgrep(files, {
      args: [...args, ...(pass.encoding ? [`--encoding=${pass.encoding}`] : []), ...pass.args],
      capsMemory: !pass.within,
      signal: query.signal,
      onOutput: collector(first, pass, wanted.hitsPerFile),
    });
    if (!searched.ok) {
      // Mapping is slower for small files, but searches a line of any length where it lies.
      return searched.code === "line_too_long" && !mapped ? findLines(files, query, passes, wanted, true) : searched;
    }
    unreadable.push(...searched.unreadable.map(pass.pathOf));
  }
  return { ok: true, found: first.sorted(), unreadable };
}

/** Each line is a path, a NUL and `line:column:offset:text`. The lines of one file come together. */
function collector(first: FirstByPath<FileHits>, { pathOf, accepts, encoding }: Pass, hitsPerFile: number) {
  let pending = "";
  let current: string | undefined;
  let file: FileHits | undefined;
  return (text: string) => {
    pending += text;
    let start = 0;
    for (let nul = pending.indexOf("\0"); nul >= 0; nul = pending.indexOf("\0", start)) {
      const end = pending.indexOf("\n", nul) + 1;
      if (end === 0) break;
      const printed = pending.slice(start, nul);
      if (printed !== current) {
        current = printed;
        const path = pathOf(printed);
        file = first.wants(path) && accepts(path) ? { path, encoding, printed: "", total: 0 } : undefined;
        if (file) first.add(file);
      }
      if (file && ++file.total <= hitsPerFile) file.printed += pending.slice(nul + 1, end);
      start = end;
    }
    pending = pending.slice(start);
  };
}

export const hitsOf = ({ printed }: FileHits): Hit[] =>
  [...printed.matchAll(/^(\d+):(\d+):(\d+):/gm)].map(([, line, column, start]) => ({
    line: Number(line),
    offset: Number(start) + Number(column) - 1,
  }));
