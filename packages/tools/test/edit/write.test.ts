import { chmodSync, linkSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { beforeEachWrite, bytes, journalled, utf16be, workspaceWith } from "../workspace-fixture.js";

test.each([
  ["a UTF-8 mark", "\ufeffk=1\n", "k=2\n", "\ufeffk=2\n"],
  ["one mark only", "\ufeffk=1\n", "\ufeffk=2\n", "\ufeffk=2\n"],
  ["UTF-16 and CRLF", utf16be("a\r\n"), "é\nb\n", utf16be("é\r\nb\r\n")],
  ["the model's line ends, if the file's were mixed", "a\r\nb\n", "c\nd\n", "c\nd\n"],
])("overwriting keeps %s", async (_, old, content, expected) => {
  const ws = await workspaceWith({ a: old });
  await ws.read("a");
  await ws.write("a", content);
  expect(ws.raw("a")).toEqual(Buffer.from(expected));
});

test.each([
  ["a lossy decode", bytes("caf\xe9\n"), "unknown_encoding"],
  ["a cut line", "x".repeat(5000), "partly_read"],
])("writing back what Read showed is refused for %s", async (_, content, error) => {
  const ws = await workspaceWith({ a: content });
  const shown = (await ws.read("a")).text.slice("1: ".length);
  expect((await ws.write("a", shown)).error).toBe(error);
  expect(ws.raw("a")).toEqual(Buffer.from(content));
});

test("a name of 255 bytes can be created and overwritten, and keeps its mode", async () => {
  const name = `${"é".repeat(127)}x`;
  const ws = await workspaceWith({});
  expect((await ws.write(name, "one")).error).toBeUndefined();
  chmodSync(ws.at(name), 0o750);
  const { mode } = statSync(ws.at(name));
  expect((await ws.write(name, "two")).error).toBeUndefined();
  expect([String(ws.raw(name)), statSync(ws.at(name)).mode, readdirSync(ws.at("."))]).toEqual(["two", mode, [name]]);
});

test("overwriting needs a current Read, or the model's own last write", async () => {
  const ws = await workspaceWith({ a: "user" });
  expect((await ws.write("a", "x")).error).toBe("not_read");
  expect((await ws.write("deep/new/b", "one")).text).toBe("Created deep/new/b (3 bytes).");
  expect((await ws.write("deep/new/b", "two")).text).toBe("Replaced deep/new/b (3 bytes).");
  ws.put("deep/new/b", "own");
  expect((await ws.write("deep/new/b", "x")).error).toBe("stale_read");
});

test("the limit counts bytes", async () => {
  const ws = await workspaceWith({}, { tools: { max_write_bytes: 4 } });
  expect((await ws.write("a", "ééé")).error).toBe("too_large");
  expect((await ws.write("a", "éé")).error).toBeUndefined();
});

test("modes survive, new files follow the umask, and a read-only file is left alone", async () => {
  const ws = await workspaceWith({ usual: "" });
  const modeOf = (path) => statSync(ws.at(path)).mode & 0o777;
  for (const mode of [0o755, 0o600, 0o666, 0o444]) {
    ws.put(`${mode}`, "old");
    chmodSync(ws.at(`${mode}`), mode);
    await ws.edit(`${mode}`, "old", "new");
    expect([modeOf(`${mode}`), ws.text(`${mode}`)]).toEqual([mode, mode === 0o444 ? "old" : "new"]);
  }
  await ws.write("new", "x");
  expect(modeOf("new")).toBe(modeOf("usual"));
});

test("a link stays a link, a hard link is never split, and the journal has the real name", async () => {
  const ws = await workspaceWith({ base: "old", one: "old" });
  symlinkSync("base", ws.at("alias"));
  linkSync(ws.at("one"), ws.at("two"));
  await ws.edit("alias", "old", "new");
  expect([lstatSync(ws.at("alias")).isSymbolicLink(), ws.text("base")]).toEqual([true, "new"]);
  expect((await ws.edit("one", "old", "new")).error).toBe("hard_link");
  expect(await journalled(ws)).toEqual(["modified base"]);
});

test.each([{}, { a: "old" }])("what the user saves just before the write is kept", async (contents) => {
  const ws = await workspaceWith(contents);
  beforeEachWrite(ws, () => ws.put("a", "user"));
  await ws.read("a");
  expect((await ws.write("a", "model")).error).toBe("stale_read");
  expect(ws.text("a")).toBe("user");
});
