import { EXPECTATION, type Language } from "./languages.js";
import { type Code, isCloser, isOpener } from "./tokens.js";

export interface Statement {
  first: number;
  last: number;
  /** Without the punctuation that formatters add and remove. */
  text: string;
  isImport: boolean;
}

const JOINS_NEXT_LINE = /^(?:[-+*/%&|=.?:,<]|=>|:=|[=!]==?)$/;
const JOINS_PREVIOUS_LINE = /^(?:[-+*/%&|=.?:{]|=>|[=!]==?)$/;
const INLINE_SNAPSHOT = /InlineSnapshot$/;

/**
 * Cuts code into the pieces that can be added without changing the others: statements and rows of tables.
 * An expectation or a row is one piece, however many lines or brackets it has.
 */
export function splitStatements(code: Code, language: Language): Statement[] {
  const imports = new Set(code.find(language.import).map((match) => match.first));
  const expectations = new Set(code.find(EXPECTATION).map((match) => match.first));
  const statements: Statement[] = [];
  let first = 0;
  const cut = (last: number, isImport = false) => {
    const text = spell(code, first, last);
    if (text) statements.push({ first, last, text, isImport });
    first = last + 1;
  };
  const startsLine = (at: number) => {
    const token = code.tokens[at];
    if (token?.indent === undefined || isCloser(token.text)) return false;
    if (language.extent === "indent") return token.inside === undefined;
    const joined = JOINS_NEXT_LINE.test(code.text(at - 1)) || JOINS_PREVIOUS_LINE.test(token.text);
    const followsHead = code.text(at - 1) === ")" && /^(?:if|for|while)$/.test(code.text(code.openerOf(at - 1) - 1));
    return !joined && !followsHead && code.text(at - 1) !== "else" && (token.inside ?? "{") === "{";
  };
  const endOfStatement = (start: number) => {
    let last = code.skip(start);
    const ends = (next: string) =>
      next === "" ||
      next === ";" ||
      isCloser(next) ||
      (next === "," && code.tokens[start]?.inside && !imports.has(start));
    while (!ends(code.text(last + 1)) && !startsLine(last + 1)) last = code.skip(last + 1);
    return last;
  };

  for (let at = 0; at < code.tokens.length; at++) {
    const text = code.text(at);
    const inside = code.tokens[at]?.inside;
    if (startsLine(at)) cut(at - 1);
    const isImport = imports.has(at) && first === at;
    const isRow = first === at && isTableRow(code, at);
    if (isImport || isRow || expectations.has(at)) {
      cut(at - 1);
      at = isRow ? code.skip(at) : endOfStatement(at);
      cut(at, isImport);
    } else if (/^(?:[;{}[\]]|=>)$/.test(text) || (text === "," && (inside !== "(" || code.text(at - 1) === ")"))) {
      cut(at - 1);
      first = at + 1;
    }
  }
  cut(code.tokens.length - 1);
  return statements;
}

function isTableRow(code: Code, at: number): boolean {
  const inList = code.tokens[at]?.inside === "[" || code.tokens[at]?.inside === "{";
  const standsAlone = /^[,[{]$/.test(code.text(at - 1)) && /^[,\]}]$/.test(code.text(code.skip(at) + 1));
  return inList && standsAlone && isOpener(code.text(at));
}

function spell(code: Code, first: number, last: number): string {
  const parts: string[] = [];
  for (let at = first; at <= last; at++) {
    const text = code.text(at);
    if (text !== "(" && text !== ")" && text !== ";") parts.push(text);
    if (INLINE_SNAPSHOT.test(text)) at = code.skip(at + 1);
  }
  return parts.join(" ").replace(/^,(?: |$)| ,$/g, "");
}

export function inlineSnapshots(code: Code): string[] {
  return code.find(/\w+InlineSnapshot/).map(({ last }) => spell(code, last + 1, code.skip(last + 1)));
}
