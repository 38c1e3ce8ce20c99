import { isUtf8 } from "node:buffer";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { type Failure, failure, type Outcome } from "@understudy/base";
import { decode } from "./decode.js";
import { ENCODING_ADVICE, type Encoding } from "./encoding.js";

/** A file as a string that turns back into exactly the same bytes, so that a splice touches nothing else. */
export interface Editable {
  /** Without the byte order mark. */
  text: string;
  /** False when `text` merely holds one character a byte, and only its ASCII can be trusted. */
  knownEncoding: boolean;
  encode(text: string): Outcome<{ bytes: Buffer }>;
}

/** A byte order mark outranks `encoding`. */
export function toEditable(bytes: Buffer, encoding?: Encoding): Editable {
  const marked = getBOMEncoding(bytes);
  if (marked === null && encoding?.encode) return toLegacyEditable(bytes, encoding.name, encoding.encode);
  const name = marked ?? encoding?.name ?? "utf-8";
  const start = marked === null ? 0 : marked === "utf-8" ? 3 : 2;
  const wide = name !== "utf-8";
  const end = wide ? bytes.length - (bytes.length % 2) : bytes.length;
  const body = bytes.subarray(start, end);
  const units = wide ? "utf16le" : isUtf8(body) ? "utf8" : "latin1";
  const ordered = (part: Buffer) => (name === "utf-16be" ? Buffer.from(part).swap16() : part);
  return {
    text: ordered(body).toString(units),
    knownEncoding: units !== "latin1",
    encode: (text) => ({
      ok: true,
      bytes: Buffer.concat([bytes.subarray(0, start), ordered(Buffer.from(text, units)), bytes.subarray(end)]),
    }),
  };
}

/** Some characters have two codes, or one that is only read, so a line that has not changed keeps its bytes. */
function toLegacyEditable(bytes: Buffer, name: string, encode: (text: string) => Uint8Array): Editable {
  const original = decode(bytes, name);
  if (original.includes("\ufffd")) return toEditable(bytes);
  const tryEncoding = (text: string) => {
    try {
      return Buffer.from(encode(text)).toString("latin1");
    } catch {
      return undefined;
    }
  };
  return {
    text: original,
    knownEncoding: true,
    encode(text) {
      const stored = bytes.toString("latin1").split("\n");
      const unchanged = new Map(original.split("\n").map((line, index) => [line, stored[index]]));
      const lines = text.split("\n");
      const encoded = lines.map((line) => unchanged.get(line) ?? tryEncoding(line));
      const failed = lines[encoded.indexOf(undefined)];
      if (failed === undefined) return { ok: true, bytes: Buffer.from(encoded.join("\n"), "latin1") };
      const character = [...failed].find((each) => tryEncoding(each) === undefined);
      return failure(
        "not_encodable",
        `Refused: the file is in ${name}, which has no "${character}". Use another character, or an escape.`,
      );
    },
  };
}

export const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);

export const unknownEncoding = (path: string, advice: string): Failure =>
  failure("unknown_encoding", `Refused: ${path} is not UTF-8. ${advice} Read it ${ENCODING_ADVICE}.`);

/** In Shift JIS, GBK and Big5, the second byte of a character can look like an ASCII letter, digit or backslash. */
export const maySplitCharacter = (text: string, index: number): boolean =>
  /^[\x80-\xff][0-9@-~]/.test(text.slice(Math.max(0, index - 1), index + 1));
