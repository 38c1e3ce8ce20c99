import { addsOmissionMarker } from "@understudy/base";
import { createRedactor, MASK } from "@understudy/policy";
import fc from "fast-check";
import { expect, test } from "vitest";
import { collectOutput } from "../../src/commands/output.js";

const KEY = "fake-key-0a1b2c3d4e5f";

function collect(chunks, max = 1000) {
  const output = collectOutput(max, createRedactor([KEY]));
  for (const chunk of chunks) output.add(chunk);
  return output.text();
}

test.for([
  ["\x1b[31mFAIL\x1b[0m\n1%\r99%\n", "FAIL\n99%\n"],
  ["one\r\ntwo\r\n", "one\ntwo\n"],
  ["\x1b]8;;http://a.invalid\x07link\x1b]8;;\x07\tbell\x07\0\x9b", "link\tbell"],
  ["50%\r\x1b[2Kdone\r", "done"],
  [`a \x1b[1m${KEY.slice(0, 9)}\x1b[0m${KEY.slice(9)} b`, `a ${MASK} b`],
])("%j is shown as %j, however it arrives", ([raw, shown]) => {
  expect(collect([raw])).toBe(shown);
  expect(collect([...raw])).toBe(shown);
});

test("redraws do not use up the room for real output", () => {
  expect(collect(["start\n", ...Array(50_000).fill("\r[=====>     ] working"), "\rdone\nend\n"])).toBe(
    "start\ndone\nend\n",
  );
});

test.for([2000, 30_000, 60_000, 3_000_000])("of %i characters, both ends are kept and the rest is counted", (size) => {
  const text = collect(["first\n", ...Array(size / 1000).fill("x".repeat(1000)), "\nlast"]);
  const [marker, count] = /\n\[… (\d+) characters omitted …\]\n/.exec(text);
  expect(text).toMatch(/^first\nx.*x\nlast$/s);
  expect(text.length).toBeLessThanOrEqual(1000);
  expect(text.length - marker.length + Number(count)).toBe(size + 11);
  expect(addsOmissionMarker("", text)).toBe(true);
});

test("no cut leaves a part of a secret or of a character", () => {
  const property = fc.property(fc.nat(40), fc.nat(8000), fc.constantFrom("\n", " "), (offset, count, separator) => {
    const text = collect(["x".repeat(offset), ...Array(count).fill(`😀 ${KEY}${separator}`)]);
    expect(text).not.toMatch(/fake-k|d4e5f/);
    expect(text.isWellFormed()).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
