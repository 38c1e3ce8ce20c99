import type { NameKind } from "./secret-names.js";
import { isSecretValue } from "./secret-values.js";
import { matchAt, type Span, spanOfTail } from "./span.js";

const QUOTED = /(["'`])((?:(?!\1)[^\\\n]|\\.){1,256})(?=\1)/y;
const WORD = /["'`]?([^\s"'`]{1,256})/y;
const LETTERS_AND_DIGITS = /([\w%+/=-]{1,512})/y;

/** The password is the argument that follows `count` others. */
const argument = (count: number) =>
  String.raw`\((?:\s{0,80}(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'|[^\s,()"'][^,()"'\n]{0,80}),){${count}}\s{0,80}`;
const option = (flag: string) => String.raw` [^\n|;]{0,200}?(?<= )${flag}`;

interface Form {
  /** Plain words. A scan stops only where one of them stands. */
  starts: string[];
  /** What follows that word, up to the value. */
  lead: RegExp;
  value: RegExp;
  kind: NameKind;
}

const form = (starts: string, lead: string, value: RegExp, kind: NameKind = "password"): Form => ({
  starts: starts.split(" "),
  lead: new RegExp(lead, "y"),
  value,
  kind,
});

/** Where a program or a page carries a password without assigning it to a name. */
const FORMS = [
  form("mysql mariadb", String.raw`\w{0,8}${option("-p")}`, WORD),
  form("mysql mariadb", String.raw`\w{0,8}",[^\n\]]{0,200}? "-p`, WORD),
  form("sshpass mongo", String.raw`\w{0,8}${option("-p ?")}`, WORD),
  form("docker podman", ` login${option("-p ")}`, WORD),
  form("redis-cli", option("-a "), WORD),
  form("lftp", option(String.raw`-u [\w.@-]{1,80},`), WORD),
  form("stats", String.raw` auth [\w.-]{1,80}:`, WORD),
  form("sqlcmd", option("-P ?"), WORD),
  form("curl", option(String.raw`(?:-u|--(?:proxy-)?user) ["']?[\w.@-]{0,80}:`), WORD),
  form("openssl", option('"?pass:'), WORD),
  form("sqlplus", String.raw` (?:-\w )?\w{1,40}/`, /([^\s"'`@]{1,256})/y),
  form("echo", String.raw` ["']?\w{1,40}:(?=[^\n|]{1,256}\| ?(?:sudo )?chpasswd)`, WORD),
  form("echo", String.raw` (?=\S{1,256} ?\|[^\n|]{0,100}(?:sudo -S|-stdin))`, WORD),
  form("jdbc:oracle", String.raw`:\w{1,8}:\w{1,40}/`, /([^\s"'`@]{1,256})/y),
  form("/user: /USER:", String.raw`\S{1,80} (?!/)`, WORD, "pass"),
  form("IDENTIFIED identified", " (?:BY|by) ", /([\w#$]{1,128})/y, "pass"),
  form("ConvertTo-SecureString", " (?:-String )?", QUOTED),
  form("getConnection PDO Sequelize PlainAuth", argument(2), QUOTED),
  form("mysql", `(?:i|i?_p?connect)${argument(2)}`, QUOTED),
  form(".login BasicAuth basicAuth DigestAuth PasswordAuthentication NetworkCredential", argument(1), QUOTED),
  form("UsernamePasswordCredentials auth= jwt.sign jwt.verify jwt.encode jwt.decode createHmac", argument(1), QUOTED),
  form("&sig= ?sig= sessionid= JSESSIONID= PHPSESSID= X-Amz-Signature=", "", LETTERS_AND_DIGITS, "key"),
  // The private parts of a JSON Web Key
  form('"d": "p": "q": "dp": "dq": "qi": "k":', ' ?"', /([\w-]{22,2000})(?=")/y, "key"),
  // A token in place of a user's name, as in Sentry's addresses.
  form("https://", "", /(\w{20,256})(?=@)/y, "key"),
  form("assword ASSWORD", String.raw`(?::\*\*|\*\*:|\x60? {0,40}\|) {1,40}`, WORD, "token"),
  form(
    "пароль Пароль 密码 密碼 密钥 口令 パスワード 비밀번호 contraseña Contraseña passe",
    String.raw`["'*]{0,2} ?[=:：]\*{0,2} ?`,
    /["'`]?([^\s"'`,，。]{1,256})/y,
    "token",
  ),
];

const FORMS_BY_START = new Map<string, Form[]>();
for (const each of FORMS) {
  for (const start of each.starts) FORMS_BY_START.set(start, [...(FORMS_BY_START.get(start) ?? []), each]);
}
const START = new RegExp([...FORMS_BY_START.keys()].map((word) => word.replace(/[.?]/, "\\$&")).join("|"), "g");

export function findLogins(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: start, index } of text.matchAll(START)) {
    for (const { lead, value, kind } of FORMS_BY_START.get(start) ?? []) {
      lead.lastIndex = index + start.length;
      if (!lead.test(text)) continue;
      const match = matchAt(value, text, lead.lastIndex);
      const secret = match?.at(-1);
      if (match && secret && isSecretValue(secret, "password", kind)) {
        spans.push(spanOfTail(match, secret));
      }
    }
  }
  return spans;
}
