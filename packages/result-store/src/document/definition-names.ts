import { clipText } from "../text/budget.js";
import { type Definition, FLAG, SIGNATURE } from "./definitions.js";

const MAX_NAME_CHARS = 80;

/** A short name that `section` accepts. Undefined for ordinary words, which may be no more than a caption. */
export function nameOf({ terms }: Definition): string | undefined {
  const term = terms.find((line) => line.startsWith("--")) ?? terms[0] ?? "";
  const isTechnical =
    FLAG.test(term) || /^[a-z\d-]+$|\w[_(]|\[?=[<[]|[a-z]\.[A-Za-z<]|^[A-Z]{2,}\b|^\w+ \(\w+/.test(term);
  const name = SIGNATURE.test(term) ? term.slice(0, term.indexOf("(")).trim() : term;
  return isTechnical ? clipText(MAX_NAME_CHARS, name) : undefined;
}

/** `-o, --output <file>` defines `-o` and `--output`; `class a.B(x)` defines `a.B`. */
export function bareNames(term: string): string[] {
  if (!term.startsWith("-")) return [/(?<![\w.$])[\w.$]+(?= ?\(|;?$)/.exec(term.replace(/\(.*/, "("))?.[0] ?? ""];
  const spelt = term.includes("[no-]") ? `${term.replace("[no-]", "")} ${term.replace("[no-]", "no-")}` : term;
  return spelt.match(/(?<![^\s,|])--?[^\s,=<[]+/g) ?? [];
}

/** The full name of an attribute or method, which its page gives without its class. */
export function memberNameOf({ parent, terms, hasPermalink }: Definition): string | undefined {
  if (!parent || !hasPermalink) return undefined;
  const names = [parent.terms, terms].map(([first = ""]) => bareNames(first)[0]);
  return names.every((name) => /^\w/.test(name ?? "")) ? clipText(MAX_NAME_CHARS, names.join(".")) : undefined;
}
