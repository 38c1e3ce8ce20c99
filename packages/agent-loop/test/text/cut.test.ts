import { abbreviate, addsOmissionMarker, keepHead, keepHeadAndTail } from "@understudy/base";
import fc from "fast-check";
import { expect, test } from "vitest";

test.each([abbreviate, keepHead, keepHeadAndTail])("%o stays within its cap and never splits a pair", (cut) => {
  const texts = fc.string({ unit: fc.constantFrom("x", "😀", "é", "\n"), maxLength: 200, size: "max" });
  const property = fc.property(texts, fc.nat(150), (text, max) => {
    const kept = cut(text, max);
    expect(kept.length).toBeLessThanOrEqual(max);
    expect(kept.isWellFormed()).toBe(true);
    expect(kept === text).toBe(text.length <= max);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("the marker counts what was left out", () => {
  const text = "a".repeat(500) + "b".repeat(500);
  expect(keepHead(text, 40)).toBe(`${"a".repeat(11)}[… 989 characters omitted …]`);
  expect(keepHeadAndTail(text, 41)).toBe("aaaaa\n[… 990 characters omitted …]\nbbbbb");
});

test("only a marker that a write adds is noticed", () => {
  const cut = keepHeadAndTail("x".repeat(1000), 100);
  expect(addsOmissionMarker("", cut)).toBe(true);
  expect(addsOmissionMarker(cut, `${cut}\nmore`)).toBe(false);
  expect(addsOmissionMarker(cut, cut + cut)).toBe(true);
  expect(addsOmissionMarker("", "// ... 3 characters omitted ...")).toBe(false);
});
