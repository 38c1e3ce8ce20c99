import { isUtf8 } from "node:buffer";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type Failure, failure } from "@understudy/base";

/** A file as a string that turns back into exactly the same bytes, so that a splice touches nothing else. */
export interface Editable {
  /** Without the byte order mark. */
  text: string;
  /** False when `text` merely holds one character a byte, and only its ASCII can be trusted. */
  knownEncoding: boolean;
  encode(text: string): Buffer;
}

export function toEditable(bytes: Buffer): Editable {
  const marked = getBOMEncoding(bytes);
  const start = marked === null ? 0 : marked === "utf-8" ? 3 : 2;
  const wide = start === 2;
  const end = wide ? bytes.length - (bytes.length % 2) : bytes.length;
  const body = bytes.subarray(start, end);
  const units = wide ? "utf16le" : isUtf8(body) ? "utf8" : "latin1";
  const ordered = (part: Buffer) => (marked === "utf-16be" ? Buffer.from(part).swap16() : part);
  return {
    text: ordered(body).toString(units),
    knownEncoding: units !== "latin1",
    encode: (text) => Buffer.concat([bytes.subarray(0, start), ordered(Buffer.from(text, units)), bytes.subarray(end)]),
  };
}

export const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);

export const unknownEncoding = (path: string, advice: string): Failure =>
  failure("unknown_encoding", `Refused: ${path} is not UTF-8 and its encoding is unknown. ${advice}`);

/** In Shift JIS, GBK and Big5, the second byte of a character can look like an ASCII letter, digit or backslash. */
export const maySplitCharacter = (text: string, index: number): boolean =>
  /^[\x80-\xff][0-9@-~]/.test(text.slice(Math.max(0, index - 1), index + 1));
