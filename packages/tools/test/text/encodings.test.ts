import { expect, test } from "vitest";
import { bytes, workspaceWith } from "../workspace-fixture.js";

const RUSSIAN = bytes("// \xcf\xf0\xe8\xe2\xe5\xf2\r\nn = 1\r\n");

test.each([
  ["cp1251", "Привет", "\xcf\xf0\xe8\xe2\xe5\xf2", "мир", "\xec\xe8\xf0"],
  ["KOI8-R", "мир", "\xcd\xc9\xd2", "да", "\xc4\xc1"],
  ["gb2312", "你好", "\xc4\xe3\xba\xc3", "世界", "\xca\xc0\xbd\xe7"],
  ["Shift_JIS", "表示", "\x95\x5c\x8e\xa6", "ソ", "\x83\x5c"],
  ["cp949", "한", "\xc7\xd1", "글", "\xb1\xdb"],
  ["latin-1", "café", "caf\xe9", "€", "\x80"],
])("a file in %s is read, edited and written in it", async (encoding, word, stored, other, otherStored) => {
  const ws = await workspaceWith({ a: bytes(`// ${stored}\r\nn = 1\r\n`) });
  expect((await ws.read("a")).text).toMatch(/\n2: n = 1\n\[The file is not UTF-8.*`encoding`/);
  expect((await ws.write("a", "n = 2\n")).error).toBe("unknown_encoding");
  expect((await ws.read("a", { encoding })).text).toBe(`1: // ${word}\n2: n = 1`);
  expect((await ws.edit("a", word, `${word}\n// ${other}`)).text).toContain(`2: // ${other}`);
  expect(ws.raw("a")).toEqual(bytes(`// ${stored}\r\n// ${otherStored}\r\nn = 1\r\n`));
  expect((await ws.read("a", { offset: 2 })).text).toBe(`2: // ${other}\n3: n = 1`);
  const later = await ws.open({ reads: ws.workspace.rememberedReads() });
  await later.write("a", `${other}\n`);
  expect(ws.raw("a")).toEqual(bytes(`${otherStored}\r\n`));
});

test("a character that the encoding lacks is named, and nothing is written", async () => {
  const ws = await workspaceWith({ a: RUSSIAN });
  await ws.read("a", { encoding: "windows-1251" });
  expect(await ws.edit("a", "1", "1 // да ✓")).toEqual({
    error: "not_encodable",
    text: expect.stringContaining('"✓"'),
  });
  expect(ws.raw("a")).toEqual(RUSSIAN);
});

test("a character with two codes keeps the one that it had", async () => {
  const ws = await workspaceWith({ a: bytes("\x87\x90\nn\n") });
  await ws.read("a", { encoding: "sjis" });
  await ws.edit("a", "n", "n≒");
  expect(ws.raw("a")).toEqual(bytes("\x87\x90\nn\x81\xe0\n"));
});

test("an encoding that does not fit, or does not exist, is not kept", async () => {
  const ws = await workspaceWith({ a: bytes("\xff\xa0 n"), b: "да" });
  expect((await ws.read("a", { encoding: "klingon" })).error).toBe("bad_encoding");
  expect((await ws.read("a", { encoding: "shift_jis" })).text).toContain("is not shift_jis");
  expect((await ws.edit("a", "n", "ソ")).error).toBe("unknown_encoding");
  expect((await ws.read("b", { encoding: "cp1251" })).text).toContain("also valid UTF-8");
  expect((await ws.read("b")).text).toBe("1: да");
});

test("a file that the user has turned into UTF-8 stays UTF-8", async () => {
  const ws = await workspaceWith({ a: RUSSIAN });
  await ws.read("a", { encoding: "cp1251" });
  ws.put("a", "Привет");
  await ws.read("a");
  await ws.edit("a", "Привет", "мир");
  expect(ws.text("a")).toBe("мир");
});

test("what could not be read is not written, even into a new file", async () => {
  const ws = await workspaceWith({ a: RUSSIAN });
  const [shown] = (await ws.read("a")).text.split("\n");
  expect((await ws.write("b", shown)).error).toBe("writes_unreadable");
});

test("UTF-16 without a mark, and a file too large to hold, are read by name", async () => {
  const ws = await workspaceWith(
    { a: Buffer.from("да\n", "utf16le"), big: RUSSIAN },
    { tools: { max_write_bytes: 10 } },
  );
  await ws.read("a", { encoding: "utf-16le" });
  await ws.edit("a", "да", "нет");
  expect(ws.raw("a")).toEqual(Buffer.from("нет\n", "utf16le"));
  expect((await ws.read("big")).text).toContain("not UTF-8");
  expect((await ws.read("big", { encoding: "cp1251" })).text).toBe("1: // Привет\n2: n = 1");
});
