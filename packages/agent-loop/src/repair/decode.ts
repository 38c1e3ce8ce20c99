import { type Fields, failure, isFields, type Outcome, parseJson } from "@understudy/base";

export type Decoded = Outcome<{ fields: Fields; mended: boolean }>;

export const CUT_OFF = failure(
  "cut_off",
  "Not run: the arguments were cut off or a string was left open. Send the call again, with long content split over smaller calls.",
);

const NOT_JSON = failure(
  "invalid_json",
  "Not run: the arguments must be one JSON object. Escape each quote and backslash inside a string.",
);

const MAX_DEPTH = 32;

const nestsDeeper = (value: unknown, depth: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (depth === 0 || Object.values(value).some((item) => nestsDeeper(item, depth - 1)));

function accept(value: unknown, mended: boolean): Decoded {
  if (!isFields(value)) return NOT_JSON;
  if (!nestsDeeper(value, MAX_DEPTH)) return { ok: true, fields: value, mended };
  return failure("invalid_json", `Not run: the arguments nest deeper than ${MAX_DEPTH} levels.`);
}

/** Arguments as an object, from an object or from JSON text that may be encoded twice or badly punctuated. */
export async function decodeArguments(raw: unknown): Promise<Decoded> {
  if (typeof raw !== "string") return accept(raw ?? {}, false);
  if (raw.trim() === "") return accept({}, true);

  const value = parseJson(raw);
  if (typeof value === "string") {
    const inner = await decodeArguments(value);
    return inner.ok ? { ...inner, mended: true } : inner;
  }
  if (value !== undefined) return accept(value ?? {}, value === null);

  const { mendJson } = await import("./mend-json.js");
  const mended = mendJson(raw);
  return mended === "cut_off" ? CUT_OFF : accept(mended, true);
}
