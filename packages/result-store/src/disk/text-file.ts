import { isUtf8 } from "node:buffer";
import { type FileHandle, open } from "node:fs/promises";
import { errorCode, failure, ioFailure } from "@understudy/base";
import type { StoreOutcome } from "../outcome.js";
import { countCodePoints, sliceCodePoints } from "../text/code-points.js";
import { type TextPage, toPage } from "../text/page.js";
import { loadIndex, scanIndex, type TextIndex } from "./text-index.js";

export type PageRequest = { offset: number; limit: number };

/** Remembers indexes by path, for files that never change. */
export type IndexCache = {
  get(path: string): TextIndex | undefined;
  set(path: string, index: TextIndex): unknown;
};

/** Reads up to `limit` code points of a UTF-8 file. With an index, every page costs the same. */
export async function readTextPage(
  path: string,
  request: PageRequest,
  cache?: IndexCache,
): Promise<StoreOutcome<{ page: TextPage }>> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    const { size } = await file.stat();
    const known = cache?.get(path) ?? (await loadIndex(path, size));
    const quick = known?.bytes === size ? await readIndexed(file, known, request) : undefined;
    const index = known && quick ? known : await scanIndex(file);
    cache?.set(path, index);
    return (
      quick ?? (await readIndexed(file, index, request)) ?? failure("RESULT_CORRUPT", `${path} is not valid UTF-8.`)
    );
  } catch (error) {
    if (errorCode(error) === "ENOENT") return failure("RESULT_NOT_FOUND", `${path} does not exist.`);
    return ioFailure(`read ${path}`, error);
  } finally {
    await file?.close();
  }
}

export function offsetPastEnd(offset: number, totalChars: number) {
  return failure("INVALID_READ", `Offset ${offset} is past the end. Use an offset from 0 to ${totalChars}.`);
}

/** Undefined when the bytes do not agree with the index. */
async function readIndexed(
  file: FileHandle,
  { stride, chars, bytes, marks }: TextIndex,
  { offset, limit }: PageRequest,
): Promise<StoreOutcome<{ page: TextPage }> | undefined> {
  if (offset > chars) return offsetPastEnd(offset, chars);
  const first = Math.floor(offset / stride);
  const last = Math.ceil(Math.min(chars, offset + limit) / stride);
  const from = marks[first] ?? bytes;
  const to = marks[last] ?? bytes;
  if (to < from || to > bytes) return undefined;
  const buffer = Buffer.allocUnsafe(to - from);
  const { bytesRead } = await file.read(buffer, 0, buffer.length, from);
  if (bytesRead < buffer.length || !isUtf8(buffer)) return undefined;
  const text = buffer.toString();
  const skipped = first * stride;
  if (countCodePoints(text) !== Math.min(chars, last * stride) - skipped) return undefined;
  return { ok: true, page: toPage(sliceCodePoints(text, offset - skipped, offset - skipped + limit), offset, chars) };
}
