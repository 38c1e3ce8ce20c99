import { type FileHandle, readFile } from "node:fs/promises";
import * as z from "zod";
import { advanceCodePoints, countCodePoints } from "../text/code-points.js";

const STRIDE = 32_768;
const SCAN_BYTES = 256 * 1024;

const indexSchema = z.object({
  stride: z.int().positive(),
  chars: z.int().nonnegative(),
  bytes: z.int().nonnegative(),
  marks: z.array(z.int().nonnegative()),
});

/** `marks[n]` is the byte at which code point `n * stride` starts. */
export type TextIndex = z.infer<typeof indexSchema>;

export function indexPathOf(path: string): string {
  return `${path}.index`;
}

/** No slice may end inside a surrogate pair. */
export function indexText(slices: Iterable<string>): TextIndex {
  const index: TextIndex = { stride: STRIDE, chars: 0, bytes: 0, marks: [] };
  for (const slice of slices) {
    for (let start = 0; start < slice.length; ) {
      if (index.chars % STRIDE === 0) index.marks.push(index.bytes);
      const piece = slice.slice(start, advanceCodePoints(slice, start, STRIDE - (index.chars % STRIDE)));
      index.chars += countCodePoints(piece);
      index.bytes += Buffer.byteLength(piece);
      start += piece.length;
    }
  }
  return index;
}

/** The index file's text. A text of one stride needs none. */
export function serializeIndex(index: TextIndex): string | undefined {
  return index.marks.length > 1 ? JSON.stringify(index) : undefined;
}

/** The saved index, if it is there and describes a file of this size. Any fault only costs a scan. */
export async function loadIndex(path: string, bytes: number): Promise<TextIndex | undefined> {
  if (bytes <= STRIDE) return undefined;
  try {
    const index = indexSchema.parse(JSON.parse(await readFile(indexPathOf(path), "utf8")));
    return index.bytes === bytes && index.marks.length === Math.ceil(index.chars / index.stride) ? index : undefined;
  } catch {
    return undefined;
  }
}

/** Rebuilds the index from the file, in constant memory. */
export async function scanIndex(file: FileHandle): Promise<TextIndex> {
  const buffer = Buffer.allocUnsafe(SCAN_BYTES);
  const marks: number[] = [];
  let chars = 0;
  for (let bytes = 0; ; ) {
    const { bytesRead } = await file.read(buffer, 0, SCAN_BYTES, bytes);
    if (bytesRead === 0) return { stride: STRIDE, chars, bytes, marks };
    for (let at = 0; at < bytesRead; at++) {
      const continuesCodePoint = ((buffer[at] ?? 0) & 0xc0) === 0x80;
      if (!continuesCodePoint && chars++ % STRIDE === 0) marks.push(bytes + at);
    }
    bytes += bytesRead;
  }
}
