// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the inputs are other languages' syntax
import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { createRedactor, MASK } from "../src/redaction.js";

const { mask, addsMask } = createRedactor(["our/own+key", "", "a"]);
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
  `eyJ${body}.eyJ${body}.${body}`,
])("masks %s wherever it stands", (token) => {
  for (const before of ["", "KEY=", "-", '"a\\n', "\u001b[31m", "Bearer%20"])
    expect(mask(`${before}${token}";`)).toBe(`${before}${MASK}";`);
});

test.each([
  ["postgres://app:s3cr3t@db:5432/a", `postgres://app:${MASK}@db:5432/a`],
  ["redis://:p@ss:1@host/0", `redis://:${MASK}@host/0`],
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

test.each(["sk-", "eyJ", "eyJaaaaaaaaa-", "://a:", "://", "-----BEGIN PRIVATE KEY-----\n", " ", "a"])(
  "survives a flood of %j",
  (piece) => {
    const text = `-----BEGIN PRIVATE KEY-----\n!${piece.repeat(1_000_000 / piece.length)}`;
    expect(mask(text).split("\n").length).toBe(text.split("\n").length);
  },
);

test("addsMask objects only where a secret could be lost", () => {
  expect(addsMask(`k = ghp_${body}`, `k = ${MASK}`)).toBe(true);
  expect(addsMask("", MASK)).toBe(true);
  expect(addsMask(`${MASK} ghp_${body}`, `${MASK} ${MASK}`)).toBe(true);
  expect(addsMask(`a ${MASK}`, `b ${MASK} ${MASK}`)).toBe(false);
  expect(addsMask("", 'log("[REDACTED]")')).toBe(false);
});
