import fc from "fast-check";
import { expect, test } from "vitest";
import { longAwkwardText, must, readerOf } from "../setup.js";

const size = (value) => [...JSON.stringify(value)].length;
const escaped = (text) => JSON.stringify(text).slice(1, -1);

function readWholeSection(reader, heading, budget, offset = 0) {
  let text = "";
  for (let next = offset; next !== null; ) {
    const { page } = must(reader.section({ heading, offset: next, limit: 5000 }, budget));
    expect(size(page)).toBeLessThanOrEqual(budget);
    text += page.text;
    next = page.next_offset;
  }
  return text;
}

test("every view keeps to its budget, and its offsets point into the saved JSON", () => {
  const property = fc.property(longAwkwardText(150), fc.integer({ min: 300, max: 3000 }), (text, budget) => {
    const reader = readerOf(`${text}\n\n## Kettle\n\nword kettle ${text}`);
    const json = [...JSON.stringify(reader.value)];
    const standsAt = (offset, piece) =>
      expect(json.slice(offset, offset + size(piece) - 2).join("")).toBe(escaped(piece));
    expect(reader.totalChars).toBe(json.length);
    const views = [reader.rank("word kettle").best(budget), reader.find("word", 0, budget), reader.outline(budget)];
    for (const view of views) expect(size(view)).toBeLessThanOrEqual(budget);
    const [passages, { matches }, { outline }] = views;
    expect(Math.min(passages.length, matches.length, outline.length)).toBeGreaterThan(0);
    for (const passage of passages) standsAt(passage.offset, passage.text);
    for (const match of matches) standsAt(match.offset, "word");
    for (const entry of outline) standsAt(entry.offset, `## ${entry.heading}`);
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});

test("the pages of a section join to its text", () => {
  const property = fc.property(longAwkwardText(100), fc.integer({ min: 300, max: 3000 }), (text, budget) => {
    const section = `## Kettle\n\n${text.replaceAll("## H", "### H")}\n\n`;
    expect(readWholeSection(readerOf(`# Top\n\n${section}## Next\n\nOther.`), "kettle", budget)).toBe(section);
  });
  fc.assert(property, { seed: 4, numRuns: 40 });
});

test("a section is chosen by the closest name, and among namesakes by offset", () => {
  const long = "First. ".repeat(200);
  const reader = readerOf(`## fs.cpSync(a)\n\nS\n\n## fs.cp(a)\n\nC\n\n## Notes\n\n${long}\n\n## Notes\n\nSecond.`);
  expect(readWholeSection(reader, "fs.cp", 400)).toBe("## fs.cp(a)\n\nC\n\n");
  expect(readWholeSection(reader, "## Notes", 400)).toBe(`## Notes\n\n${long}\n\n`);
  expect(readWholeSection(reader, "Notes", 400, reader.outline(1000).outline[3].offset)).toBe("## Notes\n\nSecond.");
  expect(reader.section({ heading: "Absent", offset: 0, limit: 10 }, 400)).toMatchObject({ code: "INVALID_READ" });
});

test("find is literal, counts everything and lists each match once across pages", () => {
  const reader = readerOf(Array.from({ length: 40 }, (_, number) => `${number} A.b( axb(`).join("\n"));
  const offsets = [];
  for (let next = 0; next !== null; ) {
    const found = reader.find("a.b(", next, 700);
    expect(found.total_matches).toBe(40);
    offsets.push(...found.matches.map(({ offset }) => offset));
    next = found.next_offset;
  }
  expect(offsets).toEqual([...JSON.stringify(reader.value).matchAll(/A\.b/g)].map(({ index }) => index));
});

test("an outline that cannot hold a whole level spans the page", () => {
  const page = Array.from({ length: 1000 }, (_, number) => `## ${number}\n\nText.`).join("\n\n");
  const { outline, total_headings } = readerOf(`# Top\n\n${page}`).outline(1000);
  expect([outline[0].heading, outline[1].heading, total_headings]).toEqual(["Top", "0", 1001]);
  expect(Number(outline.at(-1).heading)).toBeGreaterThan(900);
});
