import { createKnownValues } from "./redaction/known-values.js";
import { findNamedValues } from "./redaction/named-values.js";
import { findNearLoginWords, findTypicalPasswords } from "./redaction/nearby-values.js";
import { createLabeller, MASK } from "./redaction/placeholder.js";
import { findPrivateKeys } from "./redaction/private-keys.js";
import { findInSections } from "./redaction/sections.js";
import { mergeSpans, replaceSpans, type Span, shifted } from "./redaction/span.js";
import { type Syntax, syntaxOf } from "./redaction/syntax.js";
import { findInTables } from "./redaction/tables.js";
import { findTokens, findUrlPasswords } from "./redaction/tokens.js";

export { MASK };

const INSERT = /insert into/i;
const HEADING_WORD = /pass|pwd|secret|credentials|api.?key|token|пароль|密码/i;

/** Whether a part of a file may hold secrets that only a line far above them gives away, such as a table's heading. */
export function hasDistantNames(text: string, path: string): boolean {
  const syntax = syntaxOf(path);
  return syntax === "table" || text.includes("PRIVATE KEY") || (syntax === "source" ? INSERT : HEADING_WORD).test(text);
}

/** Masking keeps the number of lines, and a second pass changes nothing. */
export interface Redactor {
  /** For a text of any kind, such as a command's output. */
  mask(text: string): string;
  /** For a file's text. Its name tells whether a bare word is a value or a variable. */
  maskFile(text: string, path: string): string;
  /** Only what is secret by its value or its shape, whatever name it stands under. */
  maskValues(text: string): string;
  /** What `maskFile` would replace, in order. */
  find(text: string, path: string): Span[];
  placeholder(value: string): string;
  /** Masks these values from now on, wherever they stand. */
  learn(secrets: readonly string[]): void;
  /** For a text that the model wrote or is meant to read: its literals are no longer masked for their names alone. */
  disclose(text: string, path?: string): void;
  /** The same redactor, sharing what it learns, with a different placeholder for each value. */
  labelled(): Redactor;
}

/** The literals that only their surroundings give away. */
const findByContext = (text: string, syntax: Syntax): Span[] =>
  findNamedValues(text, syntax).concat(
    findInTables(text, syntax),
    findInSections(text, syntax),
    findNearLoginWords(text, syntax),
    findTypicalPasswords(text),
  );

/** Git names each file that it shows, so the history of a config file is masked as the file itself is. */
function findInConfigDiffs(text: string): Span[] {
  if (!text.includes("diff --")) return [];
  const headers = [...text.matchAll(/^diff --(?:git|cc) (.*?)"?$/gm)];
  return headers.flatMap(({ 1: names = "", index }, at) =>
    syntaxOf(names) === "config"
      ? shifted(findNamedValues(text.slice(index, headers[at + 1]?.index), "config"), index)
      : [],
  );
}

export function createRedactor(secrets: readonly string[]): Redactor {
  const known = createKnownValues();
  const disclosed = new Set<string>();
  const label = createLabeller();

  const byValue = (text: string) =>
    known.find(text).concat(findPrivateKeys(text), findTokens(text), findUrlPasswords(text));
  const byName = (text: string, path?: string) =>
    path === undefined
      ? findByContext(text, "unknown").concat(findInConfigDiffs(text))
      : findByContext(text, syntaxOf(path));
  const find = (text: string, path?: string) => {
    const named = byName(text, path).filter(({ start, end }) => !disclosed.has(text.slice(start, end)));
    return mergeSpans(byValue(text).concat(named));
  };

  const withPlaceholder = (placeholder: (value: string) => string): Redactor => ({
    mask: (text) => replaceSpans(text, find(text), placeholder),
    maskFile: (text, path) => replaceSpans(text, find(text, path), placeholder),
    maskValues: (text) => replaceSpans(text, mergeSpans(byValue(text)), placeholder),
    find,
    placeholder,
    learn: (values) => values.forEach(known.add),
    disclose(text, path) {
      for (const { start, end } of byName(text, path)) disclosed.add(text.slice(start, end));
    },
    labelled: () => withPlaceholder(label),
  });

  secrets.forEach(known.add);
  return withPlaceholder(() => MASK);
}
