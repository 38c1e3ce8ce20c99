import { escapePunctuation } from "@understudy/deepseek-sim";
import { createReader } from "@understudy/result-store";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readArchivedText, unescapePage } from "../../src/clean/unescape.js";

const unit = fc.oneof(fc.constantFrom("\\", "\\\\", "\n", "# ", "😀", "\ud83d", "。"), fc.string({ maxLength: 1 }));
const anyText = fc.string({ unit, maxLength: 60, size: "max" });

test("undoes the escaping of any text", () => {
  const property = fc.property(anyText, (text) => unescapePage(escapePunctuation(text)) === text);
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("leaves any text with ordinary punctuation alone", () => {
  const property = fc.property(anyText, anyText, (a, b) => unescapePage(`${a} so, ${b}`) === `${a} so, ${b}`);
  fc.assert(property, { seed: 2, numRuns: 3000 });
});

test.each(["\\", "a\\.", "\\\\.x"])("a long run of %j survives the slicing", (piece) => {
  const text = `x${piece.repeat(100_000)}`;
  expect(unescapePage(escapePunctuation(text)) === text).toBe(true);
});

test.each(["\\\\server\\share", "1\\. Intro: x", `# Patterns\n\n${"\\.\\*".repeat(500)}`, "no marks"])(
  "keeps %#",
  (text) => {
    expect(unescapePage(text)).toBe(text);
  },
);

test("tolerates a stray mark, and removes only one layer", () => {
  expect(unescapePage(`${"a\\.".repeat(200)}\\`)).toBe(`${"a.".repeat(200)}\\`);
  expect(unescapePage("\\#\\# 1\\\\\\. Intro")).toBe("## 1\\. Intro");
});

test("a page archived with its escapes is searched without them, at its true offsets", () => {
  const value = { title: "", content: escapePunctuation('# A\n\n"B" \\ c.\n\n## Copy\n\nCall fs.cp().') };
  const [match] = createReader(value, readArchivedText).find("fs.cp()", 0, 1000).matches;
  expect(match).toMatchObject({ heading: "Copy", offset: JSON.stringify(value).indexOf("fs") });
});

test.each(["\\d", "\\frac", "C\\Users", "\n# Title"])("%j shows that a page full of escapes is not escaped", (sign) => {
  const text = `${"\\.\\* ".repeat(500)}${sign}`;
  expect(unescapePage(text)).toBe(text);
});

test("an escape is undone wherever it stands in a long page", () => {
  for (const lead of [32_765, 32_766, 32_767, 32_768]) {
    const text = `${"a".repeat(lead)}\\😀.\\${"é\\.".repeat(30_000)}`;
    expect(unescapePage(escapePunctuation(text)) === text, String(lead)).toBe(true);
  }
});
