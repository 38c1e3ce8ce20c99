import { isFields, parseJson } from "@understudy/base";
import { fieldsOf, stringOf } from "./json.js";

const MAX_COMPLAINT_CHARS = 4000;
const MAX_WRAPPINGS = 8;
/** Anything shorter is a placeholder for a local server, and masking it would garble ordinary words. */
const MIN_SECRET_CHARS = 8;
/** Where endpoints put their words, or the error of the endpoint behind them. */
const MESSAGE_FIELDS = ["message", "msg", "error_msg", "error", "errors", "detail", "metadata", "raw"];

/** The words of an error, outermost first, through any gateways that wrapped it as an object or as JSON text. */
function wordsIn(error: unknown, depth: number): string[] {
  if (depth > MAX_WRAPPINGS) return [];
  if (Array.isArray(error)) return error.flatMap((item) => wordsIn(item, depth + 1));
  if (typeof error === "string") {
    const text = error.trim();
    const wrapped = /^[[{"]/.test(text) ? wordsIn(parseJson(text), depth + 1) : [];
    if (wrapped.length > 0) return wrapped;
    return [/^<(!doctype|html|head)/i.test(text) ? (/<title>([^<]*)/i.exec(text)?.[1] ?? "") : text];
  }
  if (!isFields(error)) return [];
  const words = MESSAGE_FIELDS.flatMap((field) => wordsIn(error[field], depth + 1));
  // A validator may name the field only in `loc` or `param`, and a full context only in `code`.
  const field = Array.isArray(error.loc) ? stringOf(error.loc.at(-1)) : stringOf(error.param);
  const { code, type, metadata } = error;
  const codes = [code, type, fieldsOf(metadata).error_type].map(stringOf).filter((name) => /context/.test(name));
  return [...(words.length > 0 && !words.some((each) => each.includes(field)) ? [field] : []), ...words, ...codes];
}

/** What the endpoint said was wrong, as one bounded line, without the key or a shortened or starred echo of it. */
export function readComplaint(error: unknown, apiKey: string): string {
  const text = [...new Set(wordsIn(error, 0))].filter(Boolean).join(": ");
  const secret = apiKey.length >= MIN_SECRET_CHARS;
  const isEndOfKey = (word: string) => secret && (apiKey.startsWith(word) || apiKey.endsWith(word));
  return (secret ? text.replaceAll(apiKey, "[REDACTED]") : text)
    .slice(0, MAX_COMPLAINT_CHARS)
    .replace(/[\w-]{4,}/g, (word) => (isEndOfKey(word) ? "[REDACTED]" : word))
    .replace(/(?<![\w-])[\w-]*\*{3,}[\w*-]*|\bsk-[\w.-]+/g, "[REDACTED]")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .toWellFormed();
}
