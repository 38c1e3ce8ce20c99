import { bareValue } from "./bare-values.js";
import { matchAt, type Span } from "./span.js";
import type { Syntax } from "./syntax.js";

export const BEFORE_CHARS = 200;
/** An unquoted value is judged by this much of it. */
export const JUDGED_CHARS = 256;

const QUOTE = String.raw`\\?["'${"`"}]`;
const GAP = String.raw`[ \t]{0,80}`;
/** A formatter may have moved the value to the next line, which in a diff starts with a sign. */
const WRAP = String.raw`${GAP}(?:[(\\]?\r?\n[+-]?${GAP})?`;
const TYPE = String.raw`(?:\??: ?[&\w][\w<>[\]|?.' ]{0,40}?| string|\[\w{0,20}\])`;
const WRAPPER = String.raw`(?:\[\]byte\(|\[|(?:String::from|Buffer\.from|SecretStr|Some|new String)\(|Field\((?:default=)?)`;

const sticky = (...ways: string[]) => new RegExp(ways.join("|"), "y");

/** What may stand between a name and its quoted value. */
const BEFORE_QUOTED = sticky(
  // password = "…", "password": "…", ['password'] => '…', password: string = "…", password == "…"
  `(?:${QUOTE})?\\]?${TYPE}??${GAP}(?:=>|:=|[!=]==?|[?|]{0,2}=|:|<-)${WRAP}${WRAPPER}?(?=[bfruLN@]?${QUOTE})`,
  // define("DB_PASSWORD", "…"), getenv("DB_PASSWORD", default="…"), env.DB_PASSWORD || "…"
  `(?<call>(?:${QUOTE}|(?<=_[A-Z]{1,20})) ?,${WRAP}(?:default ?[=:] ?)?)(?=${QUOTE})`,
  `(?:${QUOTE}[\\])])? (?:\\|\\||\\?\\?|\\?:|or)${WRAP}(?=${QUOTE})`,
  `${QUOTE}\\)\\.(?:unwrap_or|orElse|getOrElse)\\((?=${QUOTE})`,
  // <add key="Password" value="…"/>, and Terraform's variable "password" { default = "…" }
  `${QUOTE} {1,80}[vV]alue=(?=${QUOTE})`,
  `" \\{[^{}]{0,300}?\\bdefault${GAP}= (?=")`,
  // setPassword("…"), #define PASSWORD "…", IDENTIFIED BY '…'
  `(?<spaced>\\(| {1,40}(?:(?:WITH \\w{1,40} )?(?:BY|by) )?)(?=${QUOTE})`,
);
/** A name and its value as two fields, as in Kubernetes. */
const VALUE_FIELD = sticky(`"?[,\\s]\\s{0,80}(?:[+-]${GAP})?"?[vV]alue"?: ?`);
const OPERATOR = sticky(`["']?${GAP}(?:[:?]?=|\\??:(?!:))${GAP}`);
const QUOTED = /[bfruLN@]?(?:\\"((?:[^"\\\n]){1,4096})\\"|("""|'''|["'`])((?:(?!\2)[^\\\n]|\\.){1,4096})\2)/y;
/** What follows the next key of a table, which is no value. */
const ENDS_A_KEY = /: ?["'{[\w]| =>/y;
const SETTING_NAME = /^-?[A-Z_\d]+$|(?:^|\.)set|^-?(?:store|key)P|^identified$/;
const SETTING_CALL = /(?:\.put|setProperty|define|getenv|environ\.get)\( ?["']$/;
export const SCHEME = /^(?:Bearer|Basic|Token|Bot) /i;

/** Forms whose value has its own end. The value closes each match. */
const DELIMITED: { before: RegExp; after: RegExp }[] = [
  // <password>…</password>, and a property list's <key>Password</key><string>…</string>
  {
    before: /[<>:"]$/,
    after:
      /(?:(?:"|<\/(?:key|name|param-name))>[\s+-]{0,80}<(?:string|value|param-value)>|"?(?: [\w:]{1,40}="[^"<>]{0,80}"){0,4}>)(?:<!\[CDATA\[)?([^<\n]{1,4096}?)(?=(?:\]\]>)?<\/)/y,
  },
  // ${DB_PASSWORD:-…}
  { before: /\$\{$/, after: /:[-=]?(?![?+])([^{}\n]{1,4096})(?=\})/y },
  // A YAML value behind an anchor or a type
  { before: /(?:^|\s)$/, after: /: (?:&[\w-]{1,80}|!!str) ["']?([^\s"']{1,4096})/y },
  // A YAML block of one line
  { before: /(?:^|\s)$/, after: /: [|>][+-]?\r?\n[+-]? {1,80}(\S{1,4096})(?=[\r\n]|$)/y },
  // ENV DB_PASSWORD …, .netrc, redis.conf
  { before: /(?:\bENV|\blogin \S+\s*) $/, after: / +([^\s"'=]{1,4096})/y },
];
const SPACED_WORD = / {1,40}([^\s"'`=$<-][^\s"'`]{0,4096})/y;
const AFTER_SPACE = /^(?:-?(?:requirepass|masterauth|bindpw|rootpw)|--[\w-]+|-\w*(?:store|key)pass)$/;

export interface Literal {
  start: number;
  value: string;
  /** The form also fits a list of names, or a sentence. */
  doubtful?: boolean;
}

/** The literal that a name is given, in any of the ways in which languages and formats write that. */
export function literalAfter(text: string, { start, end }: Span, name: string, syntax: Syntax): Literal | undefined {
  const before = text.slice(Math.max(0, start - BEFORE_CHARS), start);
  const field = matchAt(VALUE_FIELD, text, end);
  const link = !field && matchAt(BEFORE_QUOTED, text, end);
  if (link && !endsString(before, link[0], text.slice(end + link[0].length, end + link[0].length + 2))) {
    const isSetting =
      SETTING_CALL.test(before) || (SETTING_NAME.test(name) && !/[,[]\s*["']$/.test(before) && link[0][0] !== ",");
    const doubtful = (link.groups?.call ?? link.groups?.spaced) !== undefined && !isSetting;
    return quotedAt(text, end + link[0].length, doubtful);
  }
  for (const form of DELIMITED) {
    const match = matchAt(form.after, text, end);
    if (match && form.before.test(before)) return tailOf(match);
  }
  const operator = field ?? matchAt(OPERATOR, text, end);
  if (!operator) {
    const word = AFTER_SPACE.test(name) && matchAt(SPACED_WORD, text, end);
    return word
      ? {
          ...tailOf(word),
          doubtful: (name.startsWith("--") && !/requirepass|masterauth/.test(name)) || syntax === "source",
        }
      : undefined;
  }
  const from = end + operator[0].length;
  const rest = text
    .slice(from, from + JUDGED_CHARS)
    .split(/[\r\n]/, 1)
    .join("");
  if (/^["']/.test(rest)) return field ? quotedAt(text, from, false) : undefined;
  const value = SCHEME.test(rest)
    ? /^\w+ [\w.+/=~-]+/.exec(rest)?.[0]
    : bareValue(
        { before: field ? "" : before, name, operator: field ? ": " : operator[0].replace(/["']/, ""), rest },
        syntax,
      );
  return value === undefined ? undefined : { start: from, value };
}

/** The quote that closes a string such as "Password: " opens no value. */
function endsString(before: string, link: string, next: string): boolean {
  const quote = /^["'`]/.exec(next)?.[0];
  if (!quote || link.includes(quote)) return false;
  const line = before.slice(before.lastIndexOf("\n") + 1);
  return line.length < BEFORE_CHARS && line.split(quote).length % 2 === 0;
}

function quotedAt(text: string, at: number, doubtful: boolean): Literal | undefined {
  const match = matchAt(QUOTED, text, at);
  if (!match || matchAt(ENDS_A_KEY, text, at + match[0].length)) return undefined;
  const value = match[1] ?? match[3] ?? "";
  return { start: at + match[0].length - (match[2]?.length ?? 2) - value.length, value, doubtful };
}

export function tailOf(match: RegExpExecArray): Literal {
  const value = match[1] ?? "";
  return { start: match.index + match[0].length - value.length, value };
}
