import { readFileSync, readSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { catchDiskErrors } from "@understudy/base";
import { decode } from "../text/decode.js";
import { countBreaks } from "../text/numbered.js";
import type { Files } from "../workspace/files.js";
import { locate } from "../workspace/locate.js";
import { type OpenFile, withFile } from "../workspace/open-file.js";
import type { FileHits } from "./find-lines.js";

export interface Excerpt {
  path: string;
  line: number;
  /** The line, or a few thousand characters of it, masked. */
  text: string;
  /** Where the match starts in `text`. Unknown in a line that has a mask. */
  column?: number;
}

/** Far enough to reach the first or last line of a private key. */
const CONTEXT_BYTES = 4096;
const MAX_UTF16_BYTES = 64_000_000;
const SHOWN_CHARS = 400;

type Slicer = (start: number, end: number) => Buffer;

/**
 * Reads the matching lines from the file itself, under Read's rules, with enough around them to mask them.
 * A file that Read refuses gives nothing, since even its name would say that it matched.
 */
export async function excerptsOf(files: Files, { path, hits }: FileHits, count: number) {
  const excerpts = await catchDiskErrors(path, () => {
    const place = locate(files, path, "judgeRead");
    if (!place.ok) return place;
    return withFile(files, place, (file) => {
      const slice = utf8Slicer(file);
      if (!slice) return "too large" as const;
      const lineAt = lineFinder(files, path, slice);
      return hits.slice(0, count).map(({ line, offset }) => ({ path, line, ...lineAt(offset) }));
    });
  });
  return Array.isArray(excerpts) || excerpts === "too large" ? excerpts : [];
}

/** The file as ripgrep counts its bytes. */
function utf8Slicer({ fd, stats }: OpenFile): Slicer | undefined {
  const raw: Slicer = (start, end) => {
    const buffer = Buffer.allocUnsafe(end - start);
    return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start));
  };
  const marked = getBOMEncoding(raw(0, 3));
  if (marked === null) return raw;
  if (marked === "utf-8") return (start, end) => raw(start + 3, end + 3);
  if (stats.size > MAX_UTF16_BYTES) return undefined;
  const recoded = Buffer.from(decode(readFileSync(fd)));
  return (start, end) => recoded.subarray(start, end);
}

/** Finds the line at an offset. Neighbouring matches share one masked block. */
function lineFinder(files: Files, path: string, slice: Slicer): (offset: number) => Pick<Excerpt, "text" | "column"> {
  let block: { index: number; start: number; bytes: Buffer; raw: string[]; masked: string[] } | undefined;
  return (offset) => {
    const index = Math.floor(offset / CONTEXT_BYTES);
    if (block?.index !== index) {
      const start = Math.max(0, index - 1) * CONTEXT_BYTES;
      const bytes = slice(start, (index + 2) * CONTEXT_BYTES);
      const text = bytes.toString();
      block = {
        index,
        start,
        bytes,
        raw: text.split(/\r?\n/),
        masked: files.redactor.maskFile(text, path).split(/\r?\n/),
      };
    }
    const before = block.bytes.toString("utf8", 0, offset - block.start);
    const row = countBreaks(before);
    const text = block.masked[row] ?? "";
    return text === block.raw[row] ? { text, column: before.length - before.lastIndexOf("\n") - 1 } : { text };
  };
}

/** A long line is cut to the part around its match. */
export function showExcerpt({ line, text, column = 0 }: Excerpt): string {
  if (text.length <= SHOWN_CHARS) return `${line}: ${text}`;
  const start = Math.max(0, Math.min(column - SHOWN_CHARS / 4, text.length - SHOWN_CHARS));
  const end = start + SHOWN_CHARS;
  return `${line}: ${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""} [line cut]`;
}
