import fc from "fast-check";
import { expect, test } from "vitest";
import { findMatches } from "../../src/edit/find-matches.js";
import { splice } from "../../src/edit/splice.js";
import { bytes, KEY, TOKEN, unlabelled, utf16be, utf16le, workspaceWith } from "../workspace-fixture.js";

async function afterReading(content) {
  const ws = await workspaceWith({ a: content });
  await ws.read("a");
  return ws;
}

test.each([
  ["new lines take CRLF", "one\r\ntwo\r\n", "one\ntwo", "one\nmid\ntwo", "one\r\nmid\r\ntwo\r\n"],
  ["so do those added within a line", "one\r\ntwo", "two", "two\nthree", "one\r\ntwo\r\nthree"],
  ["a match that starts at a line end", "a\r\nb\r\nc\r\n", "\nb", "", "a\r\nc\r\n"],
  ["mixed line ends", "p\r\nq\nr\r\ns", "q\nr", "Q\nR", "p\r\nQ\nR\r\ns"],
  ["mixed line ends inside the match", "p\r\nq\nr\r\ns", "p\nq\nr\ns", "P\nQ\nR\nS", "P\r\nQ\nR\r\nS"],
  ["CRLF in the request, LF in the file", "a\nb\n", "a\r\nb", "a\r\nx\r\nb", "a\nx\nb\n"],
  ["line ends changed on purpose", "a\r\nb\r\n", "a\r\n", "a\n", "a\nb\r\n"],
  ["a UTF-8 mark", "\ufeffk=1\n", "k=1", "k=é", "\ufeffk=é\n"],
  ["Latin-1", bytes("# caf\xe9\nn=1\n"), "n=1", "n=2", bytes("# caf\xe9\nn=2\n")],
  ["GBK", bytes("# \xc4\xe3\xba\xc3\nn=1\n"), "n=1", "n=2", bytes("# \xc4\xe3\xba\xc3\nn=2\n")],
  ["UTF-16LE", utf16le("let n=1\r\n"), "n=1", "n=1\n你=😀", utf16le("let n=1\r\n你=😀\r\n")],
  ["UTF-16BE with a broken pair", utf16be("\ud800 n=1"), "n=1", "n=é", utf16be("\ud800 n=é")],
  ["UTF-16 with an odd byte", bytes("\xff\xfea\0b\0!"), "a", "c", bytes("\xff\xfec\0b\0!")],
  ["dollar patterns", "OLD", "OLD", "$& $$ $'", "$& $$ $'"],
  ["spaces for a tab", "all:\n\techo a\n\techo b\n", "    echo a", "    echo c", "all:\n\techo c\n\techo b\n"],
  ["a deeper line among tabs", "\tif a:\n", "    if a:\n", "    if a:\n        b\n", "\tif a:\n\t\tb\n"],
  ["a block quoted too far left", "    a\n      b\n", "a\n  b", "a\n  b\n    c", "    a\n      b\n        c\n"],
  ["unseen trailing spaces", "a  \r\nb\r\nc \r\n", "a\nb\nc", "a\nB\nc", "a  \r\nB\r\nc \r\n"],
  ["a last line with no end", "x\n\ta", "  a\n", "  b\n", "x\n\tb\n"],
  ["an exact match before a loose one", "a  b\na b\n", "a b", "c", "a  b\nc\n"],
])("edits only the bytes it names: %s", async (_, content, before, after, expected) => {
  const ws = await afterReading(content);
  expect((await ws.edit("a", before, after)).text).toMatch(/^Edited a/);
  expect(ws.raw("a")).toEqual(Buffer.from(expected));
});

test.each([
  ["similar code", "f() {\n  save();\n}", "f() {\n  send();\n}", "x", "no_match", "2:   save();"],
  ["a changed line", "a\nb\nc\nd\nconst total = sum(x);\n", "const total = add(x);", "", "no_match", "5: const total"],
  ["line numbers", "one\n", "1: one", "x", "no_match", "line numbers"],
  ["two matches", "x\ny\nx\n", "x", "z", "ambiguous_match", "line 1, 3"],
  ["overlapping matches", "aaa", "aa", "b", "ambiguous_match", "2 places"],
  ["two loose matches", "\ta\n\t\ta\n", " a", " b", "ambiguous_match", "whitespace"],
  ["nesting that differs", "if a:\n  b\nc\n", "if a:\n  b\n  c", "if a:\n  b\n  d", "unclear_indentation", "3: c"],
  ["no change", "a", "a", "a", "no_change", "as it is"],
  ["an empty old_string", "a", "", "b", "empty_match", "Write"],
  ["Chinese into GBK", bytes("# \xc4\xe3\nn=1\n"), "n=1", "n=你", "unknown_encoding", "ASCII"],
  ["half a Shift JIS character", bytes("\x95\x5cn"), "\\n", "x", "unknown_encoding", "inside a character"],
  ["a mask", "a", "a", "[masked-secret]", "writes_mask", "Refused"],
  ["an omission marker", "a", "a", "[… 12 characters omitted …]", "writes_marker", "Refused"],
  ["a mask without its label", `k=${KEY}`, "k=[masked-secret]", "", "no_match", "1: k=[masked-secret:"],
  ["uncovering a password too short to follow", "db://me:s3cr@host", "db://", "db: ", "edits_mask", "uncover"],
  ["what could not be read", "a", "a", "caf\ufffd", "writes_unreadable", "encoding"],
  ["a huge result", "a", "a", "b".repeat(2_000_001), "too_large", "tools.max_write_bytes"],
])("changes nothing for %s", async (_, content, before, after, error, hint) => {
  const ws = await afterReading(content);
  expect(await ws.edit("a", before, after)).toEqual({ error, text: expect.stringContaining(hint) });
  expect(ws.raw("a")).toEqual(Buffer.from(content));
});

test("replace_all is literal, and follows each place's line ends", async () => {
  const ws = await afterReading("a\nb\n-a\r\nb\r\n");
  expect((await ws.edit("a", "a\nb", "$&\n$$", true)).text).toMatch(/^Edited a in 2 places/);
  expect(ws.text("a")).toBe("$&\n$$\n-$&\r\n$$\r\n");
});

test("the reply shows the changed lines, masked", async () => {
  const ws = await afterReading(`1\n2\n3\n${TOKEN}\nold\n6\n7\n8\n`);
  const { text } = await ws.edit("a", "old", "new\nnewer");
  expect(unlabelled(text)).toBe("Edited a:\n3: 3\n4: [masked-secret]\n5: new\n6: newer\n7: 6\n8: 7");
});

test("a right guess at a masked value looks like a wrong one, and text beside it can be edited", async () => {
  const ws = await afterReading(`a=${KEY} b=${TOKEN} fake\n`);
  expect(await ws.edit("a", "b=ghp_a", "x")).toEqual(await ws.edit("a", "b=ghp_z", "x"));
  await ws.edit("a", "fake", "real");
  await ws.edit("a", " b=", " token=");
  expect(ws.text("a")).toBe(`a=${KEY} token=${TOKEN} real\n`);
});

test("an edit is refused once someone else has changed the file, until it is read again", async () => {
  const ws = await afterReading("one");
  ws.put("a", "one!");
  expect((await ws.edit("a", "one", "two")).error).toBe("stale_read");
  await ws.read("a");
  await ws.edit("a", "one", "two");
  expect(ws.text("a")).toBe("two!");
});

test("an unread file takes one exact match and nothing bolder", async () => {
  const ws = await workspaceWith({ a: "\tone\nx x\n" });
  expect((await ws.edit("a", "x", "y", true)).error).toBe("not_read");
  expect(await ws.edit("a", "  one", "  two")).toMatchObject({
    error: "not_read",
    text: expect.stringMatching(/in whitespace.*\d: \s*one/s),
  });
  await ws.edit("a", "one", "two");
  expect((await ws.write("a", "")).error).toBe("not_read");
  expect(ws.text("a")).toBe("\ttwo\nx x\n");
});

test("with either line end, an edit equals a plain replacement", () => {
  const text = (minLength) => fc.string({ unit: fc.constantFrom("a", "b", " ", "\n"), minLength });
  const property = fc.property(text(0), text(1), text(0), text(0), (head, before, tail, after) => {
    const plain = `${head}${before}${tail}\n`;
    for (const lineEnd of ["\n", "\r\n"]) {
      const file = plain.replaceAll("\n", lineEnd);
      const expected = plain.split(before).join(after).replaceAll("\n", lineEnd);
      expect(splice(file, findMatches(file, before, true), before, after).text).toBe(expected);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
