import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { createRedactor, MASK, secretValuesIn } from "../../src/index.js";

function taught(content) {
  const redactor = createRedactor([]);
  redactor.learn(secretValuesIn(content));
  return redactor;
}

test.each([
  ["DB_PASSWORD=hunter22\r\n", "hunter22"],
  ["export DB_PASSWORD='two words 9x8y7z' # note", "two words 9x8y7z"],
  ['DB_PASSWORD="qu\\"ote-77"', 'qu"ote-77'],
  ["# OLD_PASSWORD=correcthorsebattery", "correcthorsebattery"],
  ["A=1\rSMTP_PASS=xkqjzpwm\r", "xkqjzpwm"],
  ["ADMIN_CODE=Tr0ub4dor&3", "Tr0ub4dor&3"],
  ["STRIPE=4eC39HqLyjWDarjtT1zdp7dc", "4eC39HqLyjWDarjtT1zdp7dc"],
  ["DATABASE_URL=postgres://app:p%40ss-2024@db/app", "p@ss-2024"],
  ["HOOK=https://chat.example.invalid/hooks/9f8e7d6c5b4a39281706", "9f8e7d6c5b4a39281706"],
  ["//registry.example.invalid/:_authToken=plain-token-2024", "plain-token-2024"],
  ["machine a.invalid login me password swordfish-7", "swordfish-7"],
  ["db:5432:app:me:swordfish-7", "swordfish-7"],
  ["swordfish-7\n", "swordfish-7"],
  ["c3dvcmRmaXNoLTc4OQ==\n", "c3dvcmRmaXNoLTc4OQ=="],
  ['{"db": {"password": "swordfish-7"}}', "swordfish-7"],
  ["DB_PASSWORD=hunter22", "aHVudGVyMjI"],
])("from %j it learns %s", (content, value) => {
  expect(taught(content).mask(`got ${value}.`)).toBe(`got ${MASK}.`);
});

test("ordinary words, numbers and names are not learned", () => {
  const settings = {
    DEBUG: "true",
    PORT: "3000",
    TOKEN_TTL: "86400000",
    PASSWORD: "password",
    SECRET: "changeme",
    NODE_ENV: "production",
    DB_USER: "shop_dev_2024",
    DB_PASSWORD: "shop_dev_2024",
    ADMIN_PASSWORD: "laravel",
    REGION: "eu-central-1",
    ENGINE: "claude-3-5-sonnet-20241022",
    API_URL: "https://api.example.invalid/v1/items",
    KEY_FILE: "./certs/server.key",
    CACHE: "redis://localhost:6379/0",
    SENDER: "noreply@example.invalid",
    TYPE: "t3a.2xlarge",
  };
  expect(
    secretValuesIn(
      Object.entries(settings)
        .map((pair) => `${pair.join("=")}\n`)
        .join(""),
    ),
  ).toEqual([]);
});

test("each line of a private key is known on its own, and a public key is not", () => {
  const pair = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const secret = pair.privateKey.export({ type: "pkcs8", format: "pem" });
  const open = pair.publicKey.export({ type: "spki", format: "pem" });
  const { mask } = taught(open + secret);
  expect(mask(secret.split("\n")[5])).toBe(MASK);
  expect(mask(open)).toBe(open);
});
