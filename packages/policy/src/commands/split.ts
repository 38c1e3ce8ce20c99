import { parse } from "shell-quote";
import { type Refusal, refuse } from "../verdict.js";

/** A word, or a piece of shell syntax. */
export type Token = string | { syntax: string };

const QUOTED_OR_ESCAPED = /\\[\s\S]|'[^']*'|"(?:\\[\s\S]|[^"\\])*"/g;
export const ASSIGNMENT = /^[A-Za-z_]\w*=/;

const HINTS: [RegExp, string][] = [
  [/^(?:&&|\|\||;|a line break)$/, "Run one command per call"],
  [/^\|/, "Run the first command alone: long output is cut to its head and tail"],
  [/[<>]/, "Both output streams are returned, and files are made with Write"],
  [/^&$/, "Nothing can stay running in the background"],
  [/^NAME=/, "Variables cannot be set; use one of the program's options or a project script"],
];

/** Splits a string as a shell would, with no expansion. Only leading `cd folder &&` and `2>&1` are understood. */
export function splitCommand(command: string): { ok: true; words: string[]; folders: string[] } | Refusal {
  const text = command.trim();
  const unquoted = text.replace(QUOTED_OR_ESCAPED, (span) => (span.startsWith('"') ? expansionsIn(span) : "_"));
  const bare = unquoted.replace(/(?<=^|\s)#.*/g, "");
  if (/["']/.test(bare)) return refuse("invalid_command", "a quote is never closed. Close it, or pass an argv array.");
  if (/`|\$[({]/.test(bare)) return shellSyntax("a substitution");
  if (/[\r\n]/.test(bare.trim().replace(/&&\s+/g, "&& "))) return shellSyntax("a line break");

  const tokens = tokenize(text);
  const folders: string[] = [];
  let at = 0;
  for (; tokens[at] === "cd" && isSyntax(tokens[at + 2], "&&"); at += 3) {
    const folder = tokens[at + 1];
    if (typeof folder !== "string") break;
    folders.push(folder);
  }
  const words: string[] = [];
  for (; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    if (token === "2" && isSyntax(tokens[at + 1], ">&") && tokens[at + 2] === "1") at += 2;
    else if (typeof token === "string") words.push(token);
    else return shellSyntax(token.syntax);
  }
  return ASSIGNMENT.test(words[0] ?? "") ? shellSyntax("NAME=value") : { ok: true, words, folders };
}

export function tokenize(text: string): Token[] {
  // The parser throws on a malformed `${`, and nothing here needs to know what stands inside one.
  const entries = parse(
    text.replace(/'[^']*'|\\[\s\S]|"(?:\\[\s\S]|[^"\\])*"|\$\{/g, (span) =>
      /^['\\]/.test(span) ? span : span.replace(/\\[\s\S]|\$\{/g, (part) => (part === "${" ? "$_{" : part)),
    ),
    (name) => (name === "" ? undefined : { op: "$" }),
  );
  return entries.flatMap((entry): Token[] => {
    if (typeof entry === "string") return [entry];
    if ("comment" in entry) return [];
    return ["pattern" in entry ? entry.pattern : { syntax: entry.op }];
  });
}

/** What a shell would still act on inside double quotes. */
function expansionsIn(span: string): string {
  return /`|\$[({]/.exec(span.replace(/\\[\s\S]/g, "_"))?.[0] ?? "_";
}

function isSyntax(token: Token | undefined, syntax: string): boolean {
  return typeof token === "object" && token.syntax === syntax;
}

function shellSyntax(syntax: string): Refusal {
  const hint =
    HINTS.find(([pattern]) => pattern.test(syntax))?.[1] ?? "Write the value out, or put it in single quotes";
  return refuse("shell_syntax", `commands run without a shell, so ${syntax} does not work. ${hint}.`);
}
