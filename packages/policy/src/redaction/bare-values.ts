import { looksGenerated, looksLikePassword } from "./secret-values.js";
import type { Syntax } from "./syntax.js";

/** An assignment without quotes, taken apart. */
export interface BareAssignment {
  /** The text before the name: the start of its line, and the end of the line before. */
  before: string;
  name: string;
  /** With its spaces. */
  operator: string;
  /** The rest of the line. */
  rest: string;
}

/** What may stand before a setting: a listing's path and number, a diff sign, a comment, a list's dash, `export`. */
const LINE_START =
  /(?:^|[\r\n])(?:[^\s:]+:(?:\d+:)?|\d+[:\t])?[ \t\ufeff\u00a0#;>+*-]*(?:(?:export|set|SET|ENV|ARG) +)?(["']?)$/;
const INSIDE_BRACKETS = /[,({[]\r?\n[^\n]*$/;
const INI_SECTION = /^[ +-]?\[[\w .:-]+\]\r?$/m;
const EXPRESSION = /^[-&*!@:$]{0,2}[A-Za-z_][\w$]*(?:[([]|<(?!\/)|!\(|[?!]?\.[A-Za-z_]|->|::)|^[([{<=/\\]|^0x|[({[]$/;
/** A test runner or a parser says these. */
const TOOL_MESSAGE = /(?:(?:^|\n|--- )PASS|nexpected token): $/;
/** In YAML: a tag, an anchor, an alias, a block or a collection. */
const YAML_SIGN = /^[!&*|>{[]/;

/** The literal at the start of `rest`, or undefined where it may just as well be a variable or a type. */
export function bareValue({ before, name, operator, rest }: BareAssignment, syntax: Syntax): string | undefined {
  if (syntax !== "config" && TOOL_MESSAGE.test(before.slice(-12) + name + operator)) return undefined;
  if (operator === ":") return syntax === "source" ? undefined : notedValue(rest);
  if (operator.includes(":") && YAML_SIGN.test(rest)) return undefined;
  if (rest.startsWith("=")) return undefined;
  const isTight = operator === "=";
  // A connection string, a query or an option: text even inside a program.
  const isMinified = syntax === "source" && name.includes(".");
  if (isTight && !isMinified && /(?:[;?&]|[\w=] ?; |\s-D)$/.test(before) && !LINE_START.test(before)) {
    return (/; ?$/.test(before) ? /^[^\s;"'`<\\]+/ : /^[^\s&"'`<\\)]+/).exec(rest)?.[0];
  }
  const word = /^[^\s;&,"'`<\\)}]+/.exec(rest)?.[0] ?? "";
  const isVariable = /^[A-Z][A-Z\d_]+$/.test(name);
  const startsLine = LINE_START.exec(before);
  if (startsLine && syntax !== "source") {
    const value = toLineEnd(rest, startsLine[1] ?? "", isTight);
    if (syntax === "config" || isSetting(value, before, operator, isVariable)) return value;
  }
  if (EXPRESSION.test(rest.slice(0, word.length + 2))) return undefined;
  // Fields with only a space between them, as in `user=app password=…`, are no program's arguments.
  if (isTight && /\w=[\w.@-]+ $/.test(before)) return word;
  if (isTight && (name.startsWith("-") || (isVariable && (syntax !== "source" || /["'`]$/.test(before))))) return word;
  if (syntax === "source") return isTight && word.length >= 12 && looksGenerated(word) ? word : undefined;
  return isUnlikeVariable(word) ? word : undefined;
}

/** `password:…` is how people write notes, but also a listing's `path:12:`, an image's tag and minified code. */
function notedValue(rest: string): string | undefined {
  const word = /^[^\s,;"'`)<]+/.exec(rest)?.[0] ?? "";
  return !/^\d*:|[.({[=]/.test(word) && (looksGenerated(word) || (/\d/.test(word) && /[!@#$%]/.test(word)))
    ? word
    : undefined;
}

function toLineEnd(rest: string, openQuote: string, isTight: boolean): string {
  const closed = openQuote ? rest.split(openQuote, 1).join("") : rest;
  // In a shell, a command may follow `NAME=value`.
  return closed
    .split(isTight ? /\s/ : /\s[#;]/, 1)
    .join("")
    .trimEnd();
}

/** Whether a line from an unknown file reads as a setting rather than as code. */
function isSetting(value: string, before: string, operator: string, isVariable: boolean): boolean {
  if (/[,;]$/.test(value) || INSIDE_BRACKETS.test(before)) return false;
  if (EXPRESSION.test(value) && !(looksGenerated(value) && !/[)\]]$/.test(value))) return false;
  if (/\s/.test(value)) return operator.startsWith(":") && /^[a-z ]+$/.test(value);
  if (isUnlikeVariable(value) || looksLikePassword(value) || operator.startsWith(":") || INI_SECTION.test(before))
    return true;
  return operator === "=" && (isVariable || /^[a-z\d-]+$/.test(value) || /\d/.test(value));
}

const isUnlikeVariable = (word: string): boolean =>
  looksGenerated(word) ||
  (/\d\d|\w[-!@#%^]\w/.test(word) && /\d/.test(word) && !/(?:16|32|64|128|256)(?!\d)/.test(word));
