import { readFileSync, readSync, type Stats } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { catchDiskErrors, failure, type Outcome } from "@understudy/base";
import { hasDistantNames } from "@understudy/policy";
import { binaryFile, decode, SNIFFED_CHARS } from "../text/decode.js";
import { countBreaks } from "../text/numbered.js";
import type { Files } from "../workspace/files.js";
import { locate } from "../workspace/locate.js";
import { type OpenFile, withFile } from "../workspace/open-file.js";
import { type FileHits, hitsOf } from "./find-lines.js";

export interface Context {
  before: number;
  after: number;
}

export interface Excerpt {
  path: string;
  line: number;
  /** The line, or a few thousand characters of it, masked. */
  text: string;
  /** Where the match starts in `text`. Unknown in a line that has a mask. */
  column?: number;
  /** The lines around it, masked. A very long one ends them early. */
  before: string[];
  after: string[];
}

/** Far enough to reach the first or last line of a private key. */
const BLOCK_BYTES = 4096;
const CONTEXT_LINES_PER_BLOCK = 8;
/** Apart from a heading, a name stands no further than this above its value. */
const MARGIN_LINES = 6;
const MAX_DECODED_BYTES = 64_000_000;

type Slicer = (start: number, end: number) => Buffer;

interface WantedExcerpts {
  most: number;
  /** Reading stops once this many have no mask. */
  unmasked: number;
}

/** Reads the matching lines from the file itself, under Read's rules, with enough around them to mask them. */
export function excerptsOf(
  files: Files,
  found: FileHits,
  wanted: WantedExcerpts,
  context: Context,
): Promise<Outcome<{ excerpts: Excerpt[]; stats: Stats }>> {
  const { path, encoding } = found;
  return catchDiskErrors(path, () => {
    const place = locate(files, path, "judgeRead");
    if (!place.ok) return place;
    return withFile(files, place, (file) => {
      const slice = utf8Slicer(file, encoding);
      if (!slice) return failure("too_large", `${path} is too large to decode.`);
      if (slice(0, SNIFFED_CHARS).includes(0)) return binaryFile(path, file.stats.size);
      const linesAt = lineFinder(files, path, slice, context);
      const excerpts: Excerpt[] = [];
      let unmasked = 0;
      for (const { line, offset } of hitsOf(found).slice(0, wanted.most)) {
        const excerpt = { path, line, ...linesAt(offset) };
        excerpts.push(excerpt);
        if (excerpt.column !== undefined && ++unmasked === wanted.unmasked) break;
      }
      return { ok: true as const, excerpts, stats: file.stats };
    });
  });
}

/** A file's whole text as the model may see it. Undefined if it has no mask, or is too large to tell. */
export function maskedTextOf(files: Files, { path, encoding }: Pick<FileHits, "path" | "encoding">) {
  return catchDiskErrors(path, () => {
    const place = locate(files, path, "judgeRead");
    if (!place.ok) return place;
    return withFile(files, place, ({ fd, stats }): Outcome<{ masked: string | undefined }> => {
      const text = stats.size > MAX_DECODED_BYTES ? "" : decode(readFileSync(fd), encoding);
      const masked = files.redactor.maskFile(text, path);
      return { ok: true, masked: masked === text ? undefined : masked };
    });
  });
}

/** The file as ripgrep counts its bytes. */
function utf8Slicer({ fd, stats }: OpenFile, encoding: string | undefined): Slicer | undefined {
  const raw: Slicer = (start, end) => {
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(end, stats.size) - start));
    return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start));
  };
  const name = getBOMEncoding(raw(0, 3)) ?? encoding;
  if (name === undefined) return raw;
  if (name === "utf-8") return (start, end) => raw(start + 3, end + 3);
  if (stats.size > MAX_DECODED_BYTES) return undefined;
  const recoded = Buffer.from(decode(readFileSync(fd), name));
  return (start, end) => recoded.subarray(start, end);
}

interface Block {
  index: number;
  start: number;
  bytes: Buffer;
  rows: string[];
  /** All the rows, where a private key or a heading could reach any of them. */
  masked: string[] | undefined;
}

/** Finds the lines at an offset. Neighbouring matches share one block. */
function lineFinder(files: Files, path: string, slice: Slicer, context: Context) {
  const reach = 1 + Math.floor(Math.max(context.before, context.after) / CONTEXT_LINES_PER_BLOCK);
  const [firstLine = ""] = slice(0, BLOCK_BYTES).toString().split("\n", 1);
  const mask = (rows: string[]) => files.redactor.maskFile(rows.join("\n"), path).split("\n");
  const maskBlock = (rows: string[], start: number) => {
    // A table's first line names its columns, however far down the block lies.
    const all = start > 0 ? [firstLine, ...rows] : rows;
    return hasDistantNames(all.join("\n"), path) ? mask(all).slice(-rows.length) : undefined;
  };
  let block: Block | undefined;
  return (offset: number): Omit<Excerpt, "path" | "line"> => {
    const index = Math.floor(offset / BLOCK_BYTES);
    if (block?.index !== index) {
      const start = Math.max(0, index - reach) * BLOCK_BYTES;
      const bytes = slice(start, (index + reach + 1) * BLOCK_BYTES);
      const rows = bytes.toString().split(/\r?\n/);
      block = { index, start, bytes, rows, masked: maskBlock(rows, start) };
    }
    const { start, bytes, rows } = block;
    const lead = bytes.toString("utf8", 0, offset - start);
    const row = countBreaks(lead);
    const from = block.masked ? 0 : Math.max(0, row - context.before - MARGIN_LINES);
    const masked = block.masked ?? mask(rows.slice(from, row + context.after + 2));
    const between = (first: number, end: number) => masked.slice(first - from, Math.max(first, end) - from);
    // The rows at the block's edges are only parts of lines, unless the file ends there.
    const endsFile = start + bytes.length < (index + reach + 1) * BLOCK_BYTES && rows.at(-1) !== "";
    const text = masked[row - from] ?? "";
    return {
      text,
      column: text === rows[row] ? lead.length - lead.lastIndexOf("\n") - 1 : undefined,
      before: between(Math.max(row - context.before, start === 0 ? 0 : 1), row),
      after: between(row + 1, Math.min(row + 1 + context.after, rows.length - (endsFile ? 0 : 1))),
    };
  };
}
