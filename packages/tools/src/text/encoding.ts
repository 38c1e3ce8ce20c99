import { normalizeEncoding } from "@exodus/bytes/encoding-lite.js";
import { failure, type Outcome } from "@understudy/base";

/** An encoding that the model has named. None is ever guessed. */
export interface Encoding {
  /** As the WHATWG Encoding standard spells it. */
  name: string;
  /** Throws for a character that the encoding lacks. Absent for UTF-8 and UTF-16. */
  encode?(text: string): Uint8Array;
}

/** Names from Python and Windows that the standard does not list. */
const OTHER_NAMES = new Map(
  Object.entries({
    cp932: "shift_jis",
    cp936: "gbk",
    cp949: "euc-kr",
    cp950: "big5",
    "latin-1": "latin1",
    utf16le: "utf-16le",
  }),
);
const MULTI_BYTE = ["gbk", "gb18030", "big5", "euc-jp", "iso-2022-jp", "shift_jis", "euc-kr"];

export const ENCODING_ADVICE = "with `encoding`, such as windows-1251, gbk, shift_jis or windows-1252";

/** The tables are large, so they are loaded here and not at start-up. */
export async function loadEncoding(label: string | undefined): Promise<Outcome<{ encoding?: Encoding }>> {
  if (!label) return { ok: true };
  const name = normalizeEncoding(OTHER_NAMES.get(label.toLowerCase()) ?? label.replaceAll("_", "-"));
  if (name === null || name === "replacement") {
    return failure("bad_encoding", `${JSON.stringify(label)} is not a known encoding. Try again ${ENCODING_ADVICE}.`);
  }
  if (name.startsWith("utf-")) return { ok: true, encoding: name === "utf-8" ? undefined : { name } };
  if (!MULTI_BYTE.includes(name)) {
    const { createSinglebyteEncoder } = await import("@exodus/bytes/single-byte.js");
    return { ok: true, encoding: { name, encode: createSinglebyteEncoder(name) } };
  }
  // Loading the full decoder also gives its encodings to the light one.
  const [{ TextDecoder }, { createMultibyteEncoder }] = await Promise.all([
    import("@exodus/bytes/encoding.js"),
    import("@exodus/bytes/multi-byte.js"),
  ]);
  return { ok: true, encoding: { name: new TextDecoder(name).encoding, encode: createMultibyteEncoder(name) } };
}
