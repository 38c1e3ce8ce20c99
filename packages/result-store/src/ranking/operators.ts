import { literalPattern } from "../text/literal.js";

const SIGN = "[-+*/%<>=!?&|^~@#:]";
/** Signs that stand alone, perhaps in quotes, or a symbol such as an emoji. */
const ALONE = `(?<=^|[\\s\`'"(]|\\P{ASCII})(?:${SIGN}+\\.?|\\.{2,3})(?=$|[\\s\`'"),;]|\\P{ASCII})|(?=\\P{ASCII})\\p{S}`;
/** Several signs between operands, as in `data->>'name'` or `a?.b`. */
const BETWEEN = `(?<=[\\w)\\]])(?!://|::\\w)(?:${SIGN}{2,}|\\?\\.)(?=[\\w'"({[])`;
const OPERATOR = new RegExp(`${ALONE}|${BETWEEN}`, "gu");

/** The operators that a query names, such as `->>` or `?|`. Word matching would drop them. */
export function operatorsIn(query: string): string[] {
  const text = query.trim();
  const isSentence = /(?:\S+\s+){3}|\P{ASCII}/u.test(text);
  const found = [...text.matchAll(OPERATOR)].map(({ 0: signs, index }) => {
    // A mark that clings to a word, or ends a sentence, is punctuation.
    const isPunctuation = /^[?!.:]+$/.test(signs) && !/^\?[?.]$|^::$/.test(signs);
    if (isPunctuation && /[\p{L}\p{M}]$/u.test(text.slice(0, index))) return "";
    if (index + signs.length < text.length || !(isSentence || /\s/.test(text))) return signs;
    return isPunctuation && isSentence ? "" : signs.replace(/(?<=..)[?.]$/, "");
  });
  return [...new Set(found)].filter(Boolean);
}

/** Matches the operator where it is not part of a longer one. */
export function operatorPattern(operator: string): RegExp {
  // One sign is mostly punctuation, a bullet or a table's border, unless it stands in the middle of a line.
  const isCommon = /^[ -~]$/.test(operator);
  const [before, after] = isCommon ? ["(?<=\\S |[`(])", "(?=[ `)])"] : [`(?<!${SIGN}\\\\?)`, `(?!\\\\?${SIGN})`];
  return new RegExp(`${before}${escapable(operator)}${after}`, "g");
}

/** Matches the operator where a table defines it: at the start of a row, after at most one operand. */
export function definingRowPattern(operator: string): RegExp {
  return new RegExp(`^\\| {0,4}\`?(?:[\\w[\\]]{1,30} )?\`?${escapable(operator)}[ \`]`, "gm");
}

/** In a table, a page escapes some signs. */
const escapable = (operator: string) => [...operator].map((sign) => `\\\\?${literalPattern(sign)}`).join("");
