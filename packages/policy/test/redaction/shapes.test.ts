// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the inputs are other languages' syntax
import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { addsPlaceholder, createRedactor, MASK } from "../../src/index.js";

const { mask } = createRedactor(["our/own+key", "", "a"]);
const body = "a1B2c3D4e5".repeat(4);
const pem = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs8", format: "pem" });
const lines = pem.trim().split("\n");

test.each([
  "our/own+key",
  "our%2Fown%2Bkey",
  ...["sk-", "sk-ant-api03-", "ghp_", "github_pat_", "glpat-", "xoxb-1-", "AIza", "npm_", "hf_", "sk_live_"].map(
    (prefix) => prefix + body,
  ),
  `AKIA${"A1".repeat(8)}`,
  `123456789:AA${body.slice(0, 33)}`,
  `LTAI${body.slice(0, 20)}`,
  `dapi${"a1".repeat(16)}`,
  `tskey-auth-${body}`,
  Buffer.from(pem).toString("base64"),
  `eyJ${body}.eyJ${body}.${body}`,
])("masks %s wherever it stands", (token) => {
  for (const before of ["", "KEY=", "-", '"a\\n', "\u001b[31m", "Bearer%20"])
    expect(mask(`${before}${token}";`)).toBe(`${before}${MASK}";`);
});

test.each([
  ["postgres://app:s3cr3t@db:5432/a", `postgres://app:${MASK}@db:5432/a`],
  ["redis://:p@ss:1@host/0", `redis://:${MASK}@host/0`],
  ["app:s3cr3t@tcp(db:3306)/a", `app:${MASK}@tcp(db:3306)/a`],
  [`aws_secret_access_key = ${body}`, `aws_secret_access_key = ${MASK}`],
])("masks the password in %s", (text, masked) => {
  expect(mask(text)).toBe(masked);
  expect(mask(masked)).toBe(masked);
});

test.each([
  ["a file", pem],
  ["CRLF", pem.replaceAll("\n", "\r\n")],
  ["JSON", JSON.stringify({ key: pem })],
  ["JSON with CRLF", JSON.stringify(pem.replaceAll("\n", "\r\n"))],
  ["one line", lines.join(" ")],
  ["joined strings", lines.map((line) => `  "${line}\\n" +`).join("\n")],
  ["a listing", lines.map((line, at) => `src/a.txt:${at}:${line}`).join("\n")],
  ["a diff", lines.map((line) => `+${line}`).join("\n")],
  ["a cut end", lines.slice(0, -1).join("\n")],
  ["a cut start", lines.slice(1).join("\n")],
])("masks a private key in %s and keeps the lines", (_, text) => {
  const masked = mask(`before it\n${text}\nafter it`);
  for (const line of lines.slice(1, -1)) expect(masked).not.toContain(line.slice(1, 12));
  expect(masked.split("\n").length).toBe(text.split("\n").length + 2);
  expect(masked).toMatch(/^before it\n.*\nafter it$/s);
});

test.each([
  'const BEGIN = "-----BEGIN PRIVATE KEY-----";\nconst aRatherLongIdentifierName = strip(text);\nconst END = "-----END PRIVATE KEY-----";',
  'key.replace("-----BEGIN PRIVATE KEY-----", "").replace("-----END PRIVATE KEY-----", "")',
  'HEADERS = [\n  "-----BEGIN RSA PRIVATE KEY-----",\n  OTHER_HEADER,\n]',
  "`postgres://${user}:${password}@${host}` f'a://{u}:{p}@h' 'a://%s:%s@h' a://user:password@h a://u:$PASS@h",
  "http://localhost:3000/@vite/client git@example.invalid:a/b.git ssh://git@host:22/a",
  `class="sk-folding-cube-animation-2" task-${body} const apiKey = process.env.API_KEY; sha512-${body}`,
])("leaves %j alone", (text) => expect(mask(text)).toBe(text));

test.each([
  "sk-",
  "eyJ",
  "eyJaaaaaaaaa-",
  "://a:",
  "://",
  "-----BEGIN PRIVATE KEY-----\n",
  " ",
  "a",
  "key",
  "password=",
  'key="',
  "curl ",
])("survives a flood of %j", (piece) => {
  const text = `-----BEGIN PRIVATE KEY-----\n!${piece.repeat(1_000_000 / piece.length)}`;
  expect(mask(text).split("\n").length).toBe(text.split("\n").length);
});

test("a write adds a placeholder unless the file already quotes that one", () => {
  expect(addsPlaceholder(`k = ghp_${body}`, `k = ${MASK}`)).toBe(true);
  expect(addsPlaceholder(MASK, `${MASK} [masked-secret:0a1b2c]`)).toBe(true);
  expect(addsPlaceholder(`a ${MASK}`, `b ${MASK} ${MASK}`)).toBe(false);
  expect(addsPlaceholder("", 'log("[REDACTED]")')).toBe(false);
});

test("a labelled redactor tells values apart, and shares what it learns", () => {
  const plain = createRedactor(["first-value"]);
  plain.labelled().learn(["second-value"]);
  const [one, two, again] = plain.labelled().mask("first-value second-value first-value").split(" ");
  expect([one, one === two, one === again]).toEqual([expect.stringMatching(/^\[masked-secret:\w{6}\]$/), false, true]);
  expect(plain.mask(`second-value password=${two}`)).toBe(`${MASK} password=${two}`);
});

test("a disclosed literal is shown, unless it is secret by its value", () => {
  const redactor = createRedactor(["known-value-1"]);
  redactor.disclose('password = "made-up-22"; secret = "known-value-1"');
  expect(redactor.mask('pwd: "made-up-22", secret: "known-value-1"')).toBe(`pwd: "made-up-22", secret: "${MASK}"`);
});
