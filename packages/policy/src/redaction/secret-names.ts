import { words } from "../words.js";

/**
 * How much a name says about its value. A `password` may hold anything, a `pass` any mix of letters and digits,
 * and a `token` a mix that is no versioned name. A bare `key` is a secret only when it looks generated.
 */
export type NameKind = "password" | "pass" | "token" | "key";

/** Every secret-sounding name holds one of these, so a scan stops only where one stands. */
export const NAME_HINT =
  /pass|pw|psw|psk|secret|token|key|auth|credential|salt|pepper|bearer|identified|senha|kennwort/gi;

const PASSWORD =
  /(?:passwor[dt]|kennwort|senha|psk|passwd|passphrase|secret|(?:db|require|store|key|ssh|bind|root|user|admin|sql|smtp|ftp|mail)(?:pass|pwd?)|masterauth)$/;
const SHORT_PASSWORD = /^(?:pass|pwd?|pswd?)$/;
const JOINED_KEY = /(?:api|secret|access|private|auth|app|license|master|signing|encryption)(?:key|token)$/;
const TOKEN = /(?:tokens?|^(?:auth|authorization|authentication|bearer|credentials?|salt|pepper|secrets|passwords))$/;

/** After one of these, `pass`, `key` and `token` can hardly mean anything else. */
const OWNERS = new Set(
  words(`
    api secret access private auth app license licence master signing encryption jwt hmac aes bearer bot refresh admin
    db database mysql postgres pg redis mongo smtp mail email ftp ssh ldap root
  `),
);

/** They may follow the telling word: `SECRET_KEY_BASE`, `DB_PASSWORD_PROD`. */
const QUALIFIERS = new Set(
  words(
    "base value prod production dev development staging stage test live local old new default str string hex b v confirmation",
  ),
);

/** `publicKey` and `hasPassword` name no secret. */
const DISCLAIMERS = new Set(words("public pub publishable has is use show hide forgot invalid wrong missing"));

export const wordsOf = (name: string): string[] =>
  (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());

/** Beside a user's name, `pass` is no compiler's and `pwd` no folder. */
const USER_FIELD = /(?:user(?:_?name)?|uid|login)["']?\]? {0,40}[=:>]/i;
const SIGNING_SECTION = /jwt(?:settings|options)?"?:[\s{+-]{1,80}"?key\b/i;

/** `around` gives the text near the name, for one that says too little alone. */
export function kindOfName(name: string, around = () => ""): NameKind | undefined {
  const parts = wordsOf(name);
  while (QUALIFIERS.has(parts.at(-1) ?? "")) parts.pop();
  const [last = "", previous = ""] = parts.toReversed();
  if (DISCLAIMERS.has(previous) || parts.slice(-3).join("") === "publickeytoken") return undefined;
  if (PASSWORD.test(last) || JOINED_KEY.test(last)) return "password";
  const isShort = SHORT_PASSWORD.test(last);
  if (isShort && (previous === "default" || previous === "become" || USER_FIELD.test(around()))) return "password";
  if (last === "key" && parts.length === 1 && SIGNING_SECTION.test(around())) return "password";
  if (OWNERS.has(previous) && (isShort || last === "key" || last === "token")) return "password";
  if (isShort) return "pass";
  if (TOKEN.test(last) || (previous === "secret" && last === "id")) return "token";
  return /keys?$/.test(last) ? "key" : undefined;
}
