import { read } from "node:fs";
import { promisify } from "node:util";
import { getBOMEncoding, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { type Failure, failure } from "@understudy/base";

const CHUNK_BYTES = 256 * 1024;
/** As far as git looks. */
export const SNIFFED_CHARS = 8000;

/** A byte order mark outranks `encoding`. What cannot be read becomes U+FFFD. */
export const decode = (bytes: Uint8Array, encoding = "utf-8"): string => legacyHookDecode(bytes, encoding);

export const isBinary = (text: string): boolean => text.slice(0, SNIFFED_CHARS).includes("\0");

export const binaryFile = (path: string, size: number): Failure =>
  failure("binary_file", `${path} is not text (${size} bytes): it is binary, or needs \`encoding\` utf-16le.`);

/** Decodes a file of any size in bounded memory. */
export async function* decodeChunks(fd: number, signal?: AbortSignal, encoding = "utf-8"): AsyncGenerator<string> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for (let position = 0; !signal?.aborted; ) {
    const { bytesRead } = await promisify(read)(fd, buffer, 0, CHUNK_BYTES, position);
    const bytes = buffer.subarray(0, bytesRead);
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? encoding);
    yield decoder.decode(bytes, { stream: bytesRead > 0 });
    if (bytesRead === 0) return;
    position += bytesRead;
  }
}
