import type { ApiFailure } from "../http/failure.js";
import { OUTPUT_CAP } from "./refusal.js";

/** Less than this holds no useful reply. */
const MIN_CAP = 1000;
/** The share of a full context window that is left to the reply. History gets the rest. */
const REPLY_SHARE = 0.25;
/** A smaller gain than this is not worth another request: it is the history that must shrink. */
const WORTHWHILE = 0.8;

const numbersIn = (text: string): number[] =>
  (text.match(/(?<![\w.-])(?:\d{1,3}(?:,\d{3})+|\d+)(?![\w-])/g) ?? []).map((digits) =>
    Number(digits.replaceAll(",", "")),
  );

/**
 * A lower cap on the reply that may cure a refusal. Wordings differ without end, so this goes by the numbers in the
 * complaint and not by its grammar. A wrong guess is refused in turn, at no cost, and leads to the next one.
 */
export function lowerOutputCap(
  cap: number,
  { code, complaint = "" }: ApiFailure,
  promptTokens: number,
): number | undefined {
  const numbers = numbersIn(complaint);
  const named = OUTPUT_CAP.test(complaint);
  const useful = (lower: number) => (lower >= MIN_CAP ? Math.floor(lower) : undefined);
  if (code === "context_overflow") {
    // Most endpoints count the cap against the window. They then show it, alone or added to the prompt.
    const counted = named || numbers.some((number) => number >= cap && number <= cap + 2 * promptTokens);
    const lower = (promptTokens + cap) * REPLY_SHARE;
    return counted && lower < cap * WORTHWHILE ? useful(lower) : undefined;
  }
  if (!named) return undefined;
  const stated = useful(Math.max(...numbers.filter((number) => number < cap)));
  // OpenRouter reserves the price of the whole cap, and says how much the balance covers.
  if (code === "insufficient_balance") return stated;
  return code === "invalid_request" ? (stated ?? useful(cap / 2)) : undefined;
}
