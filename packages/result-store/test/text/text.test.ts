import fc from "fast-check";
import { expect, test } from "vitest";
import { countCodePoints, fitText, sliceCodePoints } from "../../src/text.js";
import { awkwardText } from "../setup.js";

test("counts and slices as the string iterator does", () => {
  const property = fc.property(awkwardText, fc.nat(90), fc.nat(90), (text, start, end) => {
    expect(countCodePoints(text)).toBe([...text].length);
    expect(sliceCodePoints(text, start, end)).toBe([...text].slice(start, end).join(""));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("fits the longest opening that the budget allows", () => {
  const size = (text) => [...JSON.stringify({ text })].length;
  const property = fc.property(awkwardText, fc.integer({ min: 11, max: 200 }), (whole, budget) => {
    const { text } = fitText(budget, whole, (opening) => ({ text: opening }));
    expect(whole.startsWith(text)).toBe(true);
    expect(size(text)).toBeLessThanOrEqual(budget);
    if (text !== whole) expect(size([...whole].slice(0, [...text].length + 1).join(""))).toBeGreaterThan(budget);
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});
