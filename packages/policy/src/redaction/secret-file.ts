import { findNamedValues } from "./named-values.js";
import { findPrivateKeys } from "./private-keys.js";
import { kindOfName } from "./secret-names.js";
import { isDistinctive, isSecretValue, looksGenerated } from "./secret-values.js";
import { findTokens, findUrlPasswords } from "./tokens.js";

/** The last line of a key can be short enough to turn up in other base64. */
const MIN_KEY_LINE_CHARS = 12;
const MIN_GENERATED_CHARS = 16;

const SETTING = /^[ \t-]*(?:export )?["']?([\w.-]{1,100})["']?[ \t]*[=:][ \t]*["']?([^\s"'=][^\s"']*)/gm;
/** Public armoured blocks: certificates, requests and public keys. */
const PUBLIC_BLOCK = /-----BEGIN (?![A-Z\d ]{0,24}PRIVATE)[A-Z\d ]{1,40}-----[^-]*-----END [A-Z\d ]{1,40}-----/g;
/** Everybody may know these, and a project often repeats them. */
const PUBLIC_NAME = /(?:^|[_.-])(?:id|user|username|name|db|database|host|region|bucket|version|sha|commit|model)$/i;
/** `host:port:database:user:password` in `.pgpass`, and `user:hash` in `.htpasswd`. */
const LAST_FIELD = /^(?:[^\s:#]+:(?:\d+|\*):[^\s:]+:[^\s:]+|[\w.@-]+(?=:[${])):(\S+)$/gm;

/** The values in a secret file that are to be masked wherever they appear. Ordinary words and numbers are not. */
export function secretValuesIn(content: string): string[] {
  const text = content.replace(/\r\n?/g, "\n").replace(PUBLIC_BLOCK, "");
  const valuesAt = (spans: { start: number; end: number }[]) => spans.map(({ start, end }) => text.slice(start, end));
  const settings = [...text.matchAll(SETTING)].map(([, name = "", value = ""]) => ({ name, value }));
  const published = new Set(settings.filter(({ name }) => PUBLIC_NAME.test(name)).map(({ value }) => value));
  const passwords = [
    ...valuesAt(findNamedValues(text, "config")),
    ...valuesAt(findUrlPasswords(text)),
    ...[...text.matchAll(LAST_FIELD)].map(([, value = ""]) => value),
    // Under any other name, only what no word looks like.
    ...settings.filter(({ name, value }) => !kindOfName(name) && isOdd(value)).map(({ value }) => value),
    ...wholeFile(text.trim(), settings.length > 0),
  ].filter((value) => isSecretValue(value, "password", "password") || looksGenerated(value));
  const generated = (text.match(/[\w+/=-]+/g) ?? []).flatMap(generatedParts);
  return [
    ...valuesAt(findPrivateKeys(text)).filter((line) => line.length >= MIN_KEY_LINE_CHARS),
    ...valuesAt(findTokens(text)),
    ...[...passwords.flatMap(asProgramsSee).filter(isDistinctive), ...generated].filter(
      (value) => !published.has(value),
    ),
  ];
}

const isOdd = (value: string): boolean =>
  value.length >= 8 && looksGenerated(value) && !/:\/\/|\.\d*[a-z]{2,}\b/.test(value);

/** A file such as `secrets/db_password` is nothing but its value. */
const wholeFile = (text: string, hasSettings: boolean): string[] =>
  /^[^\n#]{1,4096}$/.test(text) && !hasSettings && !/^[[{]/.test(text) ? [text] : [];

/** `NAME=value` is one run of these characters, and so is the path of a URL. */
function generatedParts(run: string): string[] {
  const value = run.replace(/^[\w-]+=(?=[^=])/, "");
  const parts = value.startsWith("/") || /^[a-z]+\/[a-z]+\//.test(value) ? value.split("/") : [value];
  return parts.filter((part) => part.length >= MIN_GENERATED_CHARS && looksGenerated(part));
}

/** A program prints a value after it has undone the escapes of the file or of a URL. */
function asProgramsSee(value: string): string[] {
  const unescaped = value.replace(/\\(["'\\$/])/g, "$1");
  const decoded = value.replace(/%([2-7][\dA-F])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return [value, unescaped, decoded];
}
