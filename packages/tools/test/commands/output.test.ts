import { spawnSync } from "node:child_process";
import { addsOmissionMarker } from "@understudy/base";
import { createRedactor, MASK } from "@understudy/policy";
import fc from "fast-check";
import { expect, test } from "vitest";
import { collectOutput, MAX_WHOLE_CHARS } from "../../src/commands/output.js";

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

test.for([2000, 30_000, 60_000, 3_000_000, 30_000_000])(
  "of %i characters, both ends are kept and the rest is counted",
  (size) => {
    const text = collect(["first\n", ...Array(size / 1000).fill("x".repeat(1000)), "\nlast"]);
    const [marker, count] = /\n\[… (\d+) characters omitted …\]\n/.exec(text);
    expect(text).toMatch(/^first\nx.*x\nlast$/s);
    expect(text.length).toBeLessThanOrEqual(1000);
    expect(text.length - marker.length + Number(count)).toBe(size + 11);
    expect(addsOmissionMarker("", text)).toBe(true);
  },
);

test("no cut leaves a part of a secret or of a character", () => {
  const property = fc.property(fc.nat(40), fc.nat(8000), fc.constantFrom("\n", " "), (offset, count, separator) => {
    const text = collect(["x".repeat(offset), ...Array(count).fill(`😀 ${KEY}${separator}`)]);
    expect(text).not.toMatch(/fake-k|d4e5f/);
    expect(text.isWellFormed()).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a secret at the edge of what is dropped from endless output leaves no part", () => {
  const output = collectOutput(1000, createRedactor([KEY]));
  for (let count = 0; count < 200; count++) output.add(`${KEY} `.repeat(3001));
  expect(output.whole()).not.toMatch(/fake-|d4e5f/);
});

test("of endless output, the whole is capped and counted, and a failure in its middle is still shown", () => {
  const output = collectOutput(1000, createRedactor([]));
  const chunks = Array(400).fill("ok 1 - passes\n".repeat(5000)).with(200, "not ok 2 - the needle\n");
  for (const chunk of chunks) output.add(chunk);
  const whole = output.whole();
  const [marker, count] = /\n\[… (\d+) characters omitted …\]\n/.exec(whole);
  expect(whole.length).toBeLessThanOrEqual(MAX_WHOLE_CHARS);
  expect(whole.length - marker.length + Number(count)).toBe(chunks.join("").length);
  expect(output.text()).toContain("\nnot ok 2 - the needle\n");
});

test("the whole output is masked, and only a cut names where it is saved", () => {
  const [short, long] = [1, 100].map((count) => {
    const output = collectOutput(1000, createRedactor([KEY]));
    output.add(`the key is ${KEY}\n`.repeat(count));
    return output;
  });
  expect([short.isCut(), short.text("/tmp/out.txt")]).toEqual([false, `the key is ${MASK}\n`]);
  expect([long.isCut(), long.whole()]).toEqual([true, `the key is ${MASK}\n`.repeat(100)]);
  expect(long.text("/tmp/out.txt")).toContain("whole output: /tmp/out.txt\n");
});

test.for(["tap", "spec"])("of 136 failures among 900 tests in node's %s report, each is named", (reporter) => {
  const source = `for (let i = 0; i < 900; i++) {
    const fails = i >= 200 && i < 744 && i % 4 === 0;
    require("node:test")((fails ? "broken-" : "handles an error: FAILED ") + i, () => require("assert").equal(i, fails ? -1 : i));
  }`;
  const { stdout } = spawnSync(process.execPath, [`--test-reporter=${reporter}`, "-e", source], {
    encoding: "utf8",
    env: {},
  });
  const text = collect([stdout], 19_500);
  expect(stdout.length).toBeGreaterThan(100_000);
  expect(new Set(text.match(/broken-\d+/g)).size).toBe(136);
  expect(text).toContain("200 == -1");
  expect(text).toContain(" fail 136\n");
});

test.for([
  [
    "--- PASS: TestA (0.00s)",
    "=== RUN   TestB\n    b_test.go:9: got 1\n--- FAIL: TestB (0.00s)",
    "b_test.go:9: got 1\n--- FAIL: TestB",
  ],
  ["test a ... ok", "---- b stdout ----\nthread 'b' panicked at src/lib.rs:3:5:\nleft: 1", "src/lib.rs:3:5:\nleft: 1"],
  ["t.py::a PASSED [ 1%]", "____ test_b ____\nE   assert 1 == 2\nt.py:4: AssertionError", "E   assert 1 == 2"],
  ["a.c:1:1: warning: unused", "b.c:2:3: error: no such name\n    2 | x;", "no such name\n    2 | x;"],
  ["web:test: ✓ a", "web:test:  FAIL  b.test.ts > b\nweb:test: expected 1", "expected 1"],
  ["progress", "src/b.js\n  1:2  error  no-undef\n  3:4  error  no-var", "src/b.js\n  1:2  error"],
  ["progress", 'Traceback (most recent call last):\n  File "b.py", line 1\nKeyError: 7', "KeyError: 7"],
])("among many lines of %j, a failure keeps its details", ([noise, failure, shown]) => {
  const around = `${noise}\n`.repeat(2000);
  expect(collect([`${around}${failure}\n${around}`], 2000)).toContain(shown);
});

test("whatever the lines, the cut fits and its counts are true", () => {
  const line = fc.tuple(fc.constantFrom("ok ", "not ok ", "  at a.js:1 ", ""), fc.nat(600));
  const property = fc.property(
    fc.array(line, { minLength: 30, maxLength: 200 }),
    fc.integer({ min: 500, max: 5000 }),
    (rows, max) => {
      const lines = rows.map(([start, length], at) =>
        length < 60 ? "" : `${start}${at};${"x".repeat(length < 400 ? length % 50 : length)}`,
      );
      const raw = `${lines.join("\n")}\n`;
      const text = collect([raw], max);
      expect(text.length).toBeLessThanOrEqual(max);
      if (raw.length <= max) return void expect(text).toBe(raw);
      const [notice, omitted] = /\[… (\d+) characters omitted …\].*\n/.exec(text);
      const pieces = text.replace(notice, "…\n").split("…\n");
      // A piece that stops within a line is given a line end.
      const excess = pieces.join("").length + Number(omitted) - raw.length;
      expect(excess).toBeGreaterThanOrEqual(0);
      expect(excess).toBeLessThan(pieces.length);
      const unseen = Number(/(\d+) more lines/.exec(notice)?.[1] ?? 0);
      expect(
        Math.abs((text.match(/^not ok/gm)?.length ?? 0) + unseen - (raw.match(/^not ok/gm)?.length ?? 0)),
      ).toBeLessThanOrEqual(1);
    },
  );
  fc.assert(property, { seed: 2, numRuns: 300 });
});
