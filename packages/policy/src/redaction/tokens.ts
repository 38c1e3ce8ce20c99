// Each shape consumes the run that it starts, or fails within a fixed distance, so a scan is linear.
const TOKEN_SHAPES = [
  /sk-[\w-]{20,}/, // DeepSeek, OpenAI, Anthropic
  /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/, // Stripe
  /gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}/,
  /gl(?:pat|rt|dt|ptt)-[\w-]{20,}/,
  /(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{10,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])/,
  /AIza[\w-]{35,}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,}/,
  /(?:npm|hf|gsk|r8|dop_v1|shpat|shpss|sbp|lin_api|ntn)_[A-Za-z0-9]{30,}/,
  /(?:xai|pplx)-[A-Za-z0-9]{40,}/,
  /(?:pypi-AgE|dckr_pat_|hvs\.)[\w-]{24,}/,
  /SG\.[\w-]{22}\.[\w-]{43}/,
  /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  /eyJ[\w-]{8,512}\.eyJ[\w-]{8,}(?:\.[\w-]+)?/, // JSON Web Token
];

/** Not inside a word, where an escape (`\n`, `%20`, a colour code) does not count as one. */
const START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2}|[[;]\d{1,3}m))`;
const TOKEN = new RegExp(`${START}(?:${TOKEN_SHAPES.map((shape) => shape.source).join("|")})`, "g");

/** Values that are known by what stands before them. */
const LABELLED =
  /(aws_?secret_?access_?key["']?[ \t]{0,8}[=:][ \t]{0,8}["']?(?=[\w/+]{40}(?![\w/+]))|_authToken=(?=[\w+/=-]{16})|hooks\.slack\.com\/services\/(?=T\w{8})|AccountKey=(?=[\w/+]{40}))[\w/+=-]+/gi;

export function maskTokens(text: string, mask: string): string {
  return text
    .replace(TOKEN, (token) => (isHyphenatedName(token) ? token : mask))
    .replace(LABELLED, (_, label: string) => label + mask);
}

/** `sk-folding-cube-animation-2` is a class name: short lower-case words. */
function isHyphenatedName(token: string): boolean {
  return token.startsWith("sk-") && token.split(/[-_]+/).every((word) => /^(?:[a-z]{0,15}\d{0,2}|\d{1,4})$/.test(word));
}

const URL_PASSWORD = /(:(?:\/\/|\\\/\\\/)[^\s:/?#"'`<>\\[\]]{0,256}:)([^\s/?#"'`<>\\]{1,512})(?=@[\w[$%{])/g;

/** A variable, a format field or a stand-in from documentation. */
const PLACEHOLDER =
  /^(?:\$[A-Z_][A-Z0-9_]*|\$(?:[a-z_]+|\d)|.*\$[{(].*|\{.*\}|\[.*\]|\(.*\)[*+]?|%(?:\(\w+\))?[sv]|%\w+%|\*+|x+|\.+|pass(?:word)?|PASS(?:WORD)?|pwd)$/;

export function maskUrlPasswords(text: string, mask: string): string {
  return text.replace(URL_PASSWORD, (whole, start: string, password: string) =>
    PLACEHOLDER.test(password) ? whole : start + mask,
  );
}
