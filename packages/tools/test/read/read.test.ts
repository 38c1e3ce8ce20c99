import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { createRedactor } from "@understudy/policy";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readWindow } from "../../src/read/window.js";
import { bytes, KEY, PRIVATE_KEY, TOKEN, unlabelled, utf16be, utf16le, workspaceWith } from "../workspace-fixture.js";

const lines = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

test("a window says where to go on, and a whole file does not", async () => {
  const ws = await workspaceWith({ a: lines(600), empty: "" });
  expect((await ws.read("a")).text).toMatch(/250: line 250\n\[Lines 1-250 of 600. Next offset: 251.\]$/);
  expect(await ws.read("./a", { offset: 599 })).toEqual({ text: "599: line 599\n600: line 600", data: { path: "a" } });
  expect((await ws.read("a", { offset: 0, limit: 1 })).text).toMatch(/^1: line 1\n\[/);
  expect((await ws.read("a", { limit: 5000 })).text).toMatch(/600: line 600$/);
  expect((await ws.read("a", { offset: 601 })).text).toBe("a ends at line 600, before offset 601.");
  expect((await ws.read("empty")).text).toBe("(empty file)");
});

test("following the offsets shows every line once, within the output limit", async () => {
  const ws = await workspaceWith({ a: lines(400) }, { limits: { max_tool_output_chars: 1000 } });
  const seen = [];
  for (let offset = 1; offset; ) {
    const { text } = await ws.read("a", { offset });
    expect(text.length).toBeLessThanOrEqual(1000);
    seen.push(...text.match(/line \d+/g));
    offset = Number(/Next offset: (\d+)/.exec(text)?.[1]);
  }
  expect(`${seen.join("\n")}\n`).toBe(lines(400));
});

test("the window does not depend on how the text is chunked", async () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "\n"), maxLength: 150, size: "max" }));
  const property = fc.asyncProperty(chunks, fc.nat(200), fc.nat(20), async (parts, skip, limit) => {
    const all = parts.join("").split("\n");
    if (all.at(-1) === "") all.pop();
    const window = await readWindow(
      parts,
      { path: "a", offset: skip + 1, limit, maxChars: 9999, count: true },
      createRedactor([]),
    );
    expect(window).toEqual({ lines: all.slice(skip, skip + limit).map((text) => ({ text })), total: all.length });
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["UTF-8", Buffer.from("\ufeffé=1\r\n")],
  ["UTF-16LE", utf16le("é=1\r\n")],
  ["UTF-16BE", utf16be("é=1\r\n")],
])("%s with a byte order mark reads as plain text, whole or streamed", async (_, content) => {
  for (const max_write_bytes of [1000, 1]) {
    const ws = await workspaceWith({ a: content }, { tools: { max_write_bytes } });
    expect((await ws.read("a")).text).toBe("1: é=1");
  }
});

test.each([bytes("PK\x03\x04\x00\x00"), Buffer.from("let n=1\r\n", "utf16le"), bytes("\xff\xfe\0\0a\0\0\0")])(
  "binary content gives one line with its size",
  async (content) => {
    const ws = await workspaceWith({ "notes.txt": content, "text.png": "words" });
    expect((await ws.read("notes.txt")).text).toMatch(
      new RegExp(`^notes.txt is not text \\(${content.length} bytes.*$`),
    );
    expect((await ws.edit("notes.txt", "n", "m")).error).toBe("binary_file");
    expect((await ws.read("text.png")).text).toBe("1: words");
  },
);

test("a long line is cut, and says by how much", async () => {
  const ws = await workspaceWith({ a: `${"x".repeat(1_000_000)}\nnext\n` });
  const [, kept, omitted] = /^1: (x+)\[… (\d+) characters omitted …\]\n2: next\n/.exec((await ws.read("a")).text);
  expect(kept.length).toBeLessThan(2000);
  expect(kept.length + Number(omitted)).toBe(1_000_000);
});

test("a gigabyte is read in windows, even if it ends in one endless line", async () => {
  const ws = await workspaceWith({ big: lines(100_000) });
  truncateSync(ws.at("big"), 2 ** 30);
  expect((await ws.read("big", { offset: 90_000, limit: 1 })).text).toBe(
    "90000: line 90000\n[Lines 90000-90000 of a file of 1073741824 bytes. Next offset: 90001.]",
  );
  expect((await ws.read("big", { offset: 100_001 })).text.length).toBeLessThan(2200);
  expect((await ws.edit("big", "line 1\n", "")).error).toBe("too_large");
});

test("a pipe, a folder and a missing file are answered at once", async () => {
  const ws = await workspaceWith({ "src/a": "word" });
  execFileSync("mkfifo", [ws.at("src/feed")]);
  expect((await ws.read("src/feed")).error).toBe("special_file");
  expect((await ws.write("src/feed", "x")).error).toBe("special_file");
  expect((await ws.grep("word", { path: "src" })).text).toBe("src/a\n1: word");
  expect((await ws.read("src")).error).toBe("is_folder");
  expect((await ws.read("src/a/b")).error).toBe("not_found");
  expect((await ws.read("n".repeat(300))).text).toMatch(/name too long/);
});

test("secrets are masked wherever a window or a cut falls", async () => {
  const ws = await workspaceWith({ key: PRIVATE_KEY, long: `${"x".repeat(1955)} ${TOKEN} ${KEY} ${"y".repeat(9000)}` });
  expect((await ws.read("key", { offset: 10, limit: 1 })).text).toMatch(/^10: \[masked-secret:\w+\]\n/);
  expect((await ws.read("long")).text).not.toMatch(/ghp_|fake/);
});

test.each([
  [2_000_000, 20_000],
  [1, 20_000],
  [2_000_000, 1000],
])(
  "following the columns shows a long line once (size limit %i, output %i)",
  async (max_write_bytes, max_tool_output_chars) => {
    const line = Array.from({ length: 40_000 }, (_, n) => (n % 7 ? `😀${n}` : TOKEN)).join(" ");
    const ws = await workspaceWith(
      { a: `first\r\n${line.slice(0, max_tool_output_chars * 20).toWellFormed()}\r\nlast\r\n` },
      { tools: { max_write_bytes }, limits: { max_tool_output_chars } },
    );
    let seen = "";
    for (let column; column !== null; ) {
      const { text } = await ws.read("a", { offset: 2, limit: 1, column });
      expect(text.length).toBeLessThanOrEqual(max_tool_output_chars);
      seen += /^2: (.*?)(?:\[… \d+ characters omitted …\])?$/m.exec(text)[1];
      column = Number(/offset 2, column (\d+)/.exec(text)?.[1]) || null;
    }
    expect(unlabelled(seen)).toBe(
      ws
        .text("a")
        .split("\r\n")[1]
        .replace(/ghp_\w{30,}/g, "[masked-secret]"),
    );
    expect((await ws.read("a", { offset: 1, column: 6 })).text).toBe("Line 1 of a ends before column 6.");
  },
);

test("a name that is stored decomposed is the file that the model means", async () => {
  const [typed, stored] = ["NFC", "NFD"].map((form) => "résumé/й が.txt".normalize(form));
  const ws = await workspaceWith({ [stored]: "old" });
  expect((await ws.read(typed)).text).toBe("1: old");
  await ws.write(typed, "new");
  await ws.edit(typed, "new", "newer");
  await ws.write("résumé/b".normalize("NFC"), "b");
  expect((await ws.move("résumé/b", typed)).error).toBe("already_exists");
  expect((await ws.glob("*", "résumé")).data.paths).toEqual(["résumé/b".normalize("NFD"), stored]);
  expect(ws.text(stored)).toBe("newer");
});
