import { languageOf } from "./languages.js";

/** One version of one file, in three forms with the same offsets. */
export interface Code {
  path: string;
  text: string;
  /** With comments blanked, so that commenting out is deleting. */
  live: string;
  /** With the insides of strings blanked too. */
  bare: string;
  /** The strings, with their quotes. */
  strings: string[];
}

export interface Span {
  start: number;
  end: number;
}

export const blank = (text: string) => text.replace(/[^\n]+/g, (line) => " ".repeat(line.length));

export function readCode(path: string, source = ""): Code {
  const { comment, string } = languageOf(path);
  const text = source.replaceAll("\r\n", "\n");
  const live: string[] = [];
  const bare: string[] = [];
  const strings: string[] = [];
  let end = 0;
  for (const match of text.matchAll(new RegExp(`(${comment.source})|${string.source}`, "g"))) {
    const [token] = match;
    const gap = text.slice(end, match.index);
    const isComment = match[1] !== undefined;
    const spaces = blank(token);
    // The closing quote of a string that spans lines would pass for code at the margin.
    const closer = token.length > 1 && !token.includes("\n") ? token.slice(-1) : spaces.slice(1).slice(-1);
    live.push(gap, isComment ? spaces : token);
    bare.push(gap, isComment ? spaces : token.slice(0, 1) + spaces.slice(1, -1) + closer);
    if (!isComment) strings.push(token);
    end = match.index + token.length;
  }
  return { path, text, live: live.join("") + text.slice(end), bare: bare.join("") + text.slice(end), strings };
}

export const matchesOf = (text: string, pattern: RegExp | undefined) =>
  pattern ? [...text.matchAll(new RegExp(pattern.source, `gm${pattern.ignoreCase ? "i" : ""}`))] : [];

export const lineStart = (text: string, offset: number) => (offset > 0 ? text.lastIndexOf("\n", offset - 1) + 1 : 0);

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

export const lineAt = (text: string, offset: number) => text.slice(lineStart(text, offset), lineEnd(text, offset));

/** `path:line` */
export const placeOf = ({ path, text }: Code, offset: number) => `${path}:${text.slice(0, offset).split("\n").length}`;

const STRING_OR_LAYOUT = /("(?:[^"\\\n]|\\.)*"?|(?<![\w&<])'(?:[^'\\\n]|\\.)*'?)|[\s,;]+/g;

/** Without what formatters change. Inside a string, a space or a comma is no layout. */
export const withoutLayout = (live: string) => live.replace(STRING_OR_LAYOUT, "$1").replaceAll("'", '"');

/** What is left of a file when comments and layout are set aside. Indentation counts where it may carry meaning. */
export function substanceOf({ path, bare, strings }: Code): string {
  const usesBraces = languageOf(path).comment.source.includes("\\*");
  const frame = usesBraces
    ? bare.replace(/[\s,;]+/g, "").replaceAll("'", '"')
    : bare
        .replace(/[ \t]+$/gm, "")
        .replace(/\n+/g, "\n")
        .trim();
  return frame + strings.join("").replaceAll("'", '"');
}

/** The line at `offset` and all that is indented beneath it. A decorator takes in what it decorates. */
export function blockAt({ bare }: Code, offset: number): Span {
  const start = lineStart(bare, offset);
  let end = lineEnd(bare, offset);
  let head = bare.slice(start, end);
  const indent = head.search(/\S/);
  for (let at = end; at < bare.length; ) {
    const line = bare.slice(at + 1, lineEnd(bare, at + 1));
    at += line.length + 1;
    const own = line.search(/\S/);
    if (own < 0) continue;
    const closes = /^\s*(?:[{})\]]|end\b)/.test(line);
    if (own < indent || (own === indent && !closes && !DECORATOR.test(head))) break;
    if (own === indent && !closes) head = line;
    end = at;
  }
  return { start, end };
}

export const DECORATOR = /^\s*(?:@[\w.]+(?:\(.*)?|#?\[.*\])\s*$/;

/** Does the work once for each version of a file. */
export function perCode<Value>(work: (code: Code) => Value): (code: Code) => Value {
  const known = new WeakMap<Code, Value>();
  return (code) => {
    const value = known.get(code) ?? work(code);
    known.set(code, value);
    return value;
  };
}

const bracketEndsIn = perCode(({ bare }) => {
  const ends = new Int32Array(bare.length);
  const open: number[] = [];
  for (const { index, 0: bracket } of bare.matchAll(/[()[\]{}]/g)) {
    if ("([{".includes(bracket)) open.push(index);
    else ends[open.pop() ?? index] = index + 1;
  }
  return ends;
});

/** Where the bracket that opens at `offset` closes, just past it. One that never does ends with its indented block. */
export const bracketEnd = (code: Code, offset: number): number =>
  bracketEndsIn(code)[offset] || blockAt(code, offset).end;

const LITERAL = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`([^`\n$]*)`|(?<![\w.$])(\d[\d_]*(?:\.\d+)?)(?![\w.])/g;

/** The strings, without their quotes, and the numbers. */
export const literalsIn = (live: string): string[] =>
  [...live.matchAll(LITERAL)].map((match) => match[1] ?? match[2] ?? match[3] ?? match[4] ?? "");

export const wordsOf = (text: string) => new Set(text.match(/\b[A-Za-z_]\w*/g));
