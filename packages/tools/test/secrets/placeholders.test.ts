import { expect, test } from "vitest";
import { storesPlaceholder } from "../../src/index.js";
import { KEY, PRIVATE_KEY, TOKEN, utf16le, withoutNumbers, workspaceWith } from "../workspace-fixture.js";

const COMPOSE = "db:\n  PASSWORD: first-pw-1\ncache:\n  PASSWORD: second-pw-2\n";

async function afterReading(contents) {
  const ws = await workspaceWith(contents);
  const shown = `${withoutNumbers((await ws.read("a.yml")).text)}\n`;
  return { ...ws, shown, masks: shown.match(/\[masked-secret:\w+\]/g) };
}

test.each([COMPOSE, `key: ${KEY}\ntoken: ${TOKEN}\n${PRIVATE_KEY}`, COMPOSE.replaceAll("\n", "\r\n")])(
  "writing back what Read showed keeps every value: %#",
  async (content) => {
    const ws = await afterReading({ "a.yml": content });
    expect(ws.shown).not.toMatch(/-pw-|fake|ghp_/);
    await ws.write("a.yml", `#\n${ws.shown}`);
    expect(ws.text("a.yml")).toBe(`#${/\r?\n/.exec(content)}${content}`);
  },
);

test("each value follows its own placeholder through a reordering, a removal and a move", async () => {
  const ws = await afterReading({ "a.yml": COMPOSE });
  const [first, second] = ws.masks;
  await ws.edit("a.yml", `db:\n  PASSWORD: ${first}\n`, "");
  await ws.edit("a.yml", second, `${second}\ndb:\n  PASSWORD: ${first}`);
  await ws.move("a.yml", "b.yml");
  await ws.edit("b.yml", `PASSWORD: ${first}`, `DB_PASSWORD: "${first}"`);
  expect(ws.text("b.yml")).toBe('cache:\n  PASSWORD: second-pw-2\ndb:\n  DB_PASSWORD: "first-pw-1"\n');
});

test("anywhere else a placeholder is refused, also in a file with a secret of its own", async () => {
  const ws = await afterReading({ "a.yml": COMPOSE, "b.yml": "password: other-pw-3\n" });
  const results = [
    await ws.write("new.yml", ws.shown),
    await ws.edit("b.yml", "password:", `copy: ${ws.masks[0]}\npassword:`),
    await ws.edit("a.yml", ws.masks[0], "[masked-secret]"),
    await ws.edit("a.yml", ws.masks[0], "[masked-secret:000000]"),
  ];
  expect(results.map(({ error }) => error)).toEqual(Array(4).fill("writes_mask"));
  expect([ws.text("a.yml"), ws.text("b.yml")]).toEqual([COMPOSE, "password: other-pw-3\n"]);
});

test("a value stays hidden when its name is taken away", async () => {
  const ws = await afterReading({ "a.yml": COMPOSE });
  const edited = await ws.edit("a.yml", "PASSWORD", "WORD", true);
  expect(ws.text("a.yml")).toBe(COMPOSE.replaceAll("PASSWORD", "WORD"));
  expect(edited.text + (await ws.read("a.yml")).text + (await ws.grep("WORD")).text).not.toContain("-pw-");
});

test("a replacement never reaches into a placeholder", async () => {
  const ws = await afterReading({ "a.yml": `secret: first-pw-1\n# secret\n` });
  await ws.edit("a.yml", "secret", "api_secret", true);
  expect(ws.text("a.yml")).toBe("api_secret: first-pw-1\n# api_secret\n");
});

test("the model can read and edit the made-up secrets that it wrote", async () => {
  const ws = await workspaceWith();
  await ws.write("a.test.js", `login({ password: "made-up-99", token: "${TOKEN}" })`);
  expect((await ws.read("a.test.js")).text).toContain("made-up-99");
  await ws.edit("a.test.js", `"made-up-99", token: "${TOKEN}"`, `"made-up-98", auth: "${TOKEN}"`);
  expect(ws.text("a.test.js")).toBe(`login({ password: "made-up-98", auth: "${TOKEN}" })`);
});

test("a command's new bytes are tested for a placeholder, in any marked encoding", () => {
  const masked = "a = [masked-secret:0a1b2c]";
  expect([Buffer.from(masked), utf16le(masked)].map((after) => storesPlaceholder(undefined, after))).toEqual([
    true,
    true,
  ]);
  expect(storesPlaceholder(Buffer.from(masked), Buffer.from(`${masked}\nb`))).toBe(false);
});
