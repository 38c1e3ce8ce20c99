import { holdsPlaceholder } from "./placeholder.js";
import { looksLikePassword } from "./secret-values.js";
import type { Span } from "./span.js";
import type { Syntax } from "./syntax.js";

const REACH_CHARS = 100;

/** The name's line, with the line above it where that is a `value:` field which precedes its `name:`. */
const BEFORE = /(?:\bvalue"?: [^\n]*\n[^\n]*\b(?:name|key)"?: )?[^\n]*$/;
/** The rest of the name's line. Where that opens a block, also its first line, or as far as its default value. */
const AFTER = /^[^\n]*(?:(?<=[:=>({]\r?)\n(?:(?:[+-]? .*\r?\n){0,4}?[+-]? +"?[dD]efault"?:)?[^\n]*)?/;

/** Calls and commands that are often given a password without its name. */
const LOGIN_WORD =
  /connect|login|authenticat|bind|crypt|(?:create|add|super)_?user|password_?hash|keystore|certificate|ftp|wifi|ldap|smb|snmp/gi;
/** A word, digits and a sign, as people make a password to satisfy a form: `Winter2024!`, `Admin@1234`. */
const TYPICAL_END = /\d\d[!@#$%]{1,3}(?=["'`\s]|$)|[!@#$]\d{3,8}(?=["'`])/g;
const TYPICAL_START = /(?<=["'`\s=:%])[A-Za-z][a-z]{3,20}[_-]?\d{0,8}$/;
const TYPICAL_START_CHARS = 32;

/** In a program only a string can be a password, and not one that is a table's key. */
const IN_QUOTES = /(?<=["'`])[^\s"'`]+(?=["'`](?![\]:]))/g;
const WORD = /(?<=[\s"'`=:>(,|])(?<!\[["'])[^\s"'`=:<>(),;|./\\]+(?=[\s"'`<),;|]|\.\s|\.?$)/g;

/** For the forms that no rule knows: the words close to a password's name that look like nothing but a password. */
export function passwordsNear(text: string, name: Span, syntax: Syntax): Span[] {
  if (syntax === "translations") return [];
  const before = text.slice(Math.max(0, name.start - REACH_CHARS), name.start);
  const after = text.slice(name.end, name.end + REACH_CHARS);
  // Most names have no digit near them, and every such password has one.
  if (!/\d/.test(before + after)) return [];
  const start = name.start - (BEFORE.exec(before)?.[0].length ?? 0);
  const near = text.slice(start, name.end + (AFTER.exec(after)?.[0].length ?? 0));
  // Where a mask stands, the name has had its value.
  if (holdsPlaceholder(near)) return [];
  return [...near.matchAll(syntax === "source" ? IN_QUOTES : WORD)]
    .map(({ 0: word, index }) => ({ start: start + index, end: start + index + word.length }))
    .filter((word) => word.end <= name.start || (word.start >= name.end && word.end < name.end + REACH_CHARS))
    .filter((word) => looksLikePassword(text.slice(word.start, word.end)));
}

export function findNearLoginWords(text: string, syntax: Syntax): Span[] {
  return [...text.matchAll(LOGIN_WORD)].flatMap(({ 0: word, index }) =>
    passwordsNear(text, { start: index, end: index + word.length }, syntax),
  );
}

/** The passwords that need no word nearby. */
export function findTypicalPasswords(text: string): Span[] {
  return [...text.matchAll(TYPICAL_END)].flatMap(({ 0: tail, index }) => {
    const head = TYPICAL_START.exec(text.slice(Math.max(0, index - TYPICAL_START_CHARS), index))?.[0];
    // `uint64!` is a type, and `react@2024` a version.
    const isName = /^(?:16|32|64)\D/.test(tail) || (/^\D/.test(tail) && !/^[A-Z]/.test(head ?? ""));
    return head && !isName && looksLikePassword(head + tail)
      ? { start: index - head.length, end: index + tail.length }
      : [];
  });
}
