import { type Fields, isFields, parseJson } from "@understudy/base";
import { jsonrepair } from "jsonrepair";
import { isPathField } from "../schema/fields.js";

// The closing quote is optional, so that an unclosed string is scanned once and not again from each quote in it.
const STRING_LITERAL = /"([^"\\]*(?:\\[\s\S]?[^"\\]*)*)("?)|'([^'\\]*(?:\\[\s\S]?[^'\\]*)*)('?)/g;
const PLACEHOLDER = /^#(\d+)$/;
// Outside its strings, arguments hold only punctuation, numbers and bare words.
const SKELETON = /^\{[\s\w"#:,.+\-[\]{}]*$/;
/** jsonrepair takes quadratic time. Strings do not count, so this allows about two thousand values. */
const MAX_SKELETON_CHARS = 16_000;

/** Raw line breaks and quotes of the other kind mean themselves. An unknown escape has no certain meaning. */
function decodeLiteral(body: string, field: string): string | undefined {
  const escaped = body.replace(/\\[\s\S]|"|[^ -\uffff]/g, (part) =>
    part.length === 1 ? JSON.stringify(part).slice(1, -1) : part,
  );
  const value = parseJson(`"${escaped}"`);
  if (typeof value === "string") return value;
  return isPathField(field) ? body.replaceAll("\\\\", "\\") : undefined;
}

const unescapeApostrophes = (body: string): string =>
  body.replace(/\\[\s\S]/g, (pair) => (pair === "\\'" ? "'" : pair));

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

function restore(value: unknown, field: string, literals: readonly string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => restore(item, field, literals));
  if (isFields(value)) {
    const entries = Object.entries(value).map(([key, item]) => {
      const name = /^\w+$/.test(key) ? key : String(restore(key, "", literals));
      return [name, restore(item, name, literals)];
    });
    const fields = Object.fromEntries(entries);
    if (Object.keys(fields).length < entries.length) throw new SyntaxError("A field is given twice.");
    return fields;
  }
  if (typeof value !== "string") return value;
  const body = literals[Number(PLACEHOLDER.exec(value)?.[1])];
  const text = body === undefined ? undefined : decodeLiteral(body, field);
  if (text === undefined) throw new SyntaxError("The text of a string is uncertain.");
  return text;
}

/**
 * Mends the punctuation of almost-JSON. jsonrepair would also close a cut-off text and guess where a
 * string ends, so it sees only a balanced skeleton with a placeholder for each string.
 */
export function mendJson(text: string): Fields | "cut_off" | undefined {
  const literals: string[] = [];
  let unclosed = false;
  const skeleton = text
    .replace(STRING_LITERAL, (_literal, double?: string, doubleEnd?: string, single?: string, singleEnd?: string) => {
      unclosed ||= !(doubleEnd || singleEnd);
      return `"#${literals.push(double ?? unescapeApostrophes(single ?? "")) - 1}"`;
    })
    .trim()
    .replace(/^```(?:json)?\s*|```$/g, "");
  if (unclosed || count(skeleton, /[[{]/g) > count(skeleton, /[\]}]/g)) return "cut_off";
  if (skeleton.length > MAX_SKELETON_CHARS) return undefined;
  // Two strings with nothing between them are one string with unescaped quotes, and "..." stands for missing items.
  if (!SKELETON.test(skeleton) || /"\s*"|\.\.\./.test(skeleton)) return undefined;
  try {
    const repaired = JSON.stringify(JSON.parse(jsonrepair(skeleton)));
    if (count(repaired, /#/g) !== literals.length) return undefined;
    const value = restore(JSON.parse(repaired), "", literals);
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
