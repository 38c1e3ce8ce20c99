import fc from "fast-check";
import { expect, test } from "vitest";
import { indexText } from "../../src/disk/text-index.js";
import { jsonSlices } from "../../src/text/json-slices.js";
import { longAwkwardText } from "../setup.js";

test("the slices join to the value's JSON, and are indexed as that is", () => {
  const property = fc.property(fc.jsonValue(), longAwkwardText(3000), (other, content) => {
    const value = { other, absent: undefined, list: [{ content }] };
    const json = JSON.stringify(value);
    expect([...jsonSlices(value)].join("") === json).toBe(true);
    expect(indexText(jsonSlices(value))).toEqual(indexText([json]));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
