import { words } from "../words.js";
import { holdsPlaceholder } from "./placeholder.js";
import { type NameKind, wordsOf } from "./secret-names.js";

const MIN_PASSWORD_CHARS = 6;

/** Says where the value comes from, or how it is formatted, and is not the value. */
const REFERENCE =
  /[$#%]\{[^{}]*\}|\{\{|<[%?]|\{[\w.]*\}|^[$#%]?\{|^\$\(|\$\([\w ]+\)|^\$(?:[A-Z_][A-Z_\d]*|[A-Za-z_]+\d?|\d)$|^<.*>$|^\[.*\]$|^([%@]|__).*\1$|%(?:\(\w+\))?[sv](?![^ ,.:;-])|^env[(:]|^\\\(/;
const LOCATION =
  /^(?:[a-z][\w+.-]*:\/\/|(?:arn|urn|file|classpath):|(?:~|\.{1,2}|\$\w+)\/|\/[a-z_.-]+(?:\/|$)|[A-Z]:\\|-----)|^[\w./%-]+\.(?:pem|key|crt|pub|json|txt|ya?ml|html?|[jt]sx?|py|php|p12|jks)$/;
const BLANKED = /^.{0,12}(?:x{4}|X{4}|\*{3}|\.{3}|…|•)|^(.)\1+$/;
const VERSION = /(?:^[~^v]?|[a-z]@)\d+\.\d+\.\d|@\d{4}-\d\d-\d\d|^sha(?:1|256|384|512)-/;
const REGEX = /^\^|\\[dwsS][+*{]|\][+*{]|\.[*+]\)/;

/** Defaults and types, which everybody knows. */
const ORDINARY = new Set(
  words(`
    password passwd pass pwd secret key token api auth access private x new old current confirm confirmation
    true false null none nil undefined empty default required optional enabled disabled hidden masked redacted filtered
    string str text bytes number boolean object function symbol unknown include omit same origin inherit write read basic bearer
    admin root user test testing guest dev local demo foo bar baz postgres postgresql mysql redis mongo changeit
  `),
);
const STAND_IN = /your|change.?(?:me|this)|replace|example|placeholder|insert|todo|here$/i;
/** With one of these, `my-secret-key` is somebody's secret, where `reset-secret-key` is a name. */
const BOAST = /^(?:my|super|very|top|insecure)/;
const SOUNDS_SECRET = /pass|pwd|secret|token|key|auth|credential/i;
const PROMPT = /pass|secret|token|\bkey\b|char|digit|letter|\bm(?:in|ax)|%|\{/i;
const SMALL_WORDS = new Set(words("a an the is to of in for not and or be de le la di da with must no"));

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

const isMixed = (value: string): boolean => /\d/.test(value) && /\p{L}/u.test(value);

/** Made by a generator: it changes between letters and digits, or between cases, more often than words do. */
export function looksGenerated(value: string): boolean {
  if (/\s/.test(value)) return false;
  const changes = count(value, /[A-Za-z](?=\d)|\d(?=[A-Za-z])/g) + count(value, /[a-z](?=[A-Z][a-z]?(?![a-z]))/g);
  return changes >= 3 && changes * 10 >= value.length;
}

/** Algorithms, standards, tickets, versions and pointer types, which often stand beside the word "password". */
const TECHNICAL =
  /sha\d|sha-|pbkdf|argon|crypt|aes|rsa|utf|md[45]|x509|base\d|i18n|oauth|pkcs|25519|@localhost|[$@]\d\d?$|\*$|^(?:rfc|iso|cve|issue|bug|gh|error)|\D(?:128|256|384|512)$/i;
const HASH_OR_UUID = /^(?:[\da-f]{7,12}|[\da-f]{40}|[\da-f]{64}|[\da-f]{8}-[\da-f-]{27})$/i;
/** `Winter2024`, `maple_731x`, `Tr0ub4dor&3`, `P@ssw0rd`. */
const HUMAN_PASSWORD =
  /^(?:[A-Z][a-z]{2,}[_-]?|[a-z]{5,})\d{3,8}$|^[A-Za-z]{3,}[_-]?\d{3,8}[a-z]$|^[A-Za-z\d][\w-]*[!@#$%^&*][\w!@#$%^&*-]*$/;

/** A long word, several parts, a prefix as ids have, capitals only, or a name such as `createV3Called`. */
const IDENTIFIER = /[a-z]{7}|[_-].*[_-]|^[a-z]+[_-]|^[^a-z]*$|^[a-z]+[A-Z]\d(?:[A-Z][a-z]+)+$/;

/** A short name such as `OpenID4VCI` changes case as often as a generator does, but holds a real word. */
const isRandomWord = (value: string): boolean =>
  !IDENTIFIER.test(value) &&
  (/[A-Z][a-z]{3}/.test(value)
    ? value.length >= 12 && looksGenerated(value)
    : looksGenerated(value) || (value.length >= 12 && /[a-z][A-Z]{2}.*[a-z]/.test(value) && !/[a-z]{4}/.test(value)));

/** Could hardly be anything but a password, so that a telling word nearby is evidence enough. */
export const looksLikePassword = (value: string): boolean =>
  /^\w[\w!@#$%^&*+-]{7,63}$/.test(value) &&
  isMixed(value) &&
  !TECHNICAL.test(value) &&
  !HASH_OR_UUID.test(value) &&
  (HUMAN_PASSWORD.test(value) || isRandomWord(value)) &&
  isSecretValue(value, "password", "password");

/** Drawn from every printable character, as WordPress's keys are. Parts of it will look like a reference by chance. */
const isNoise = (value: string): boolean =>
  value.length >= 32 &&
  new Set(value.match(/[^\w\s]/g)).size >= 10 &&
  looksGenerated(value.replace(/\W/g, "")) &&
  !/[a-z]{8}/.test(value);

export const isOrdinaryWord = (value: string): boolean => ORDINARY.has(value.toLowerCase());

/** Whether a literal under a secret-sounding name is a secret, rather than a label, a message or a reference. */
export function isSecretValue(value: string, name: string, kind: NameKind): boolean {
  if (value.length < MIN_PASSWORD_CHARS || holdsPlaceholder(value)) return false;
  if (isNoise(value)) return true;
  // Chinese and Japanese sentences have no spaces to tell them by.
  if (/[。，、]/.test(value)) return false;
  if (REFERENCE.test(value) || VERSION.test(value) || LOCATION.test(value) || BLANKED.test(value) || REGEX.test(value))
    return false;
  if (kind === "key") return value.length >= 16 && /^[\w+/=:.%-]+$/.test(value) && looksGenerated(value);
  if (/\s/.test(value)) return kind === "password" && isPassphrase(value);
  if (kind === "token" || (kind === "pass" && !isMixed(value) && !/[!@#]/.test(value)))
    return value.length >= 8 && (looksGenerated(value) || (isMixed(value) && !isVersionedName(value)));
  if (/^[\d.-]+$/.test(value)) return /^\d+$/.test(value) && !"01234567890".includes(value);
  if (value.replace(/[\W_]/g, "").toLowerCase() === name.replace(/[\W_]/g, "").toLowerCase()) return false;
  if (isMixed(value)) return !isNumberedWord(value, name);
  return looksGenerated(value) || !isLabel(value, name);
}

/** `utf8`, `oauth2`, `sha256`, `token-1`, `0001_initial`. */
const isVersionedName = (value: string): boolean =>
  /^[A-Za-z_.:/-]*(?:\d|16|32|64|128|256|512)(?:[A-Z_.:/-][A-Za-z_.:/-]*)?$|^0\d{3}_[a-z]/.test(value);

/** `password2`, the second field of a form. */
const isNumberedWord = (value: string, name: string): boolean =>
  /^[A-Za-z_-]+\d$/.test(value) && wordsOf(value).every((word) => ORDINARY.has(word) || wordsOf(name).includes(word));

function isPassphrase(value: string): boolean {
  const parts = value.split(" ");
  if (parts.some((part) => SMALL_WORDS.has(part.toLowerCase())) || /[,:;=<>()]/.test(value)) return false;
  if (parts.length <= 6 && parts.some(looksGenerated)) return true;
  if (parts.length <= 4 && /\d/.test(value) && /^[ -~]+$/.test(value)) return !PROMPT.test(value);
  return parts.length >= 3 && /^[a-z\d ]+$/.test(value) && !SOUNDS_SECRET.test(value);
}

/** For a value without digits: the name again, a key of some table, a word that everybody knows, or a translation. */
function isLabel(value: string, name: string): boolean {
  if (/[^ -~]/.test(value) || !/[A-Za-z]/.test(value) || STAND_IN.test(value)) return true;
  const [parts, own] = [wordsOf(value), wordsOf(name)];
  if (/[!@#$%^&*+?]/.test(value)) return /^(?:[@#$&*]|[a-z_]+#)?[\w-]+[?*]?$/.test(value) && SOUNDS_SECRET.test(value);
  if (parts.every((word) => ORDINARY.has(word) || own.includes(word))) return true;
  if (/^[A-Z]+(?:_[A-Z]+)+$|^-|[.:/|\\([]/.test(value)) return true;
  return !BOAST.test(parts[0] ?? "") && parts.some((word) => SOUNDS_SECRET.test(word) && own.includes(word));
}

/** Whether a secret is unusual enough to be masked wherever it stands. A word such as a project's name is not. */
export function isDistinctive(value: string): boolean {
  if (/^\d+$/.test(value)) return value.length >= 8;
  return /[^A-Za-z_.-]/.test(value) || value.length >= 12 || /[^aeiouy_.-]{5}/i.test(value) || looksGenerated(value);
}
