import { type Fields, isFields, parseJson } from "./fields.js";

export type Decoded = { ok: true; fields: Fields; mended: boolean } | { ok: false; code: string; message: string };

export const CUT_OFF = {
  ok: false,
  code: "cut_off",
  message:
    "Not run: the arguments were cut off or a string was left open. Send the call again, with long content split over smaller calls.",
} as const;

const NOT_JSON = {
  ok: false,
  code: "invalid_json",
  message: "Not run: the arguments must be one JSON object. Escape each quote and backslash inside a string.",
} as const;

/** Arguments as an object, from an object or from JSON text that may be encoded twice or badly punctuated. */
export async function decodeArguments(raw: unknown): Promise<Decoded> {
  if (isFields(raw)) return { ok: true, fields: raw, mended: false };
  if (raw === undefined || raw === null) return { ok: true, fields: {}, mended: false };
  if (typeof raw !== "string") return NOT_JSON;
  if (raw.trim() === "") return { ok: true, fields: {}, mended: true };

  const value = parseJson(raw);
  if (isFields(value)) return { ok: true, fields: value, mended: false };
  if (value !== undefined) {
    const inner = await decodeArguments(value);
    return inner.ok ? { ...inner, mended: true } : inner;
  }

  const { mendJson } = await import("./mend-json.js");
  const mended = mendJson(raw);
  if (!mended.ok) return mended.cutOff ? CUT_OFF : NOT_JSON;
  return isFields(mended.value) ? { ok: true, fields: mended.value, mended: true } : NOT_JSON;
}
