import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { summarizeCheck } from "../src/index.js";

const failed = (output) => summarizeCheck({ output, exitCode: 1, timedOut: false });

// The files hold what the real runners printed.
test("reads real output", () => {
  const names = [
    "node-tap",
    "node-spec",
    "vitest",
    "jest",
    "mocha",
    "pytest",
    "unittest",
    "cargo",
    "cargo-build",
    "maven",
    "tsc",
  ];
  const summaries = names.map(
    (name) => `[${name}]\n${failed(readFileSync(new URL(`output/${name}.txt`, import.meta.url), "utf8"))}`,
  );
  expect(summaries.join("\n")).toMatchInlineSnapshot(`
    "[node-tap]
    pass 1, fail 2, skipped 1
    adds: Expected values to be strictly equal: 3 !== 4
    throws: 'boom'
    [node-spec]
    pass 1, fail 2, skipped 1
    adds: AssertionError [ERR_ASSERTION]: Expected values to be strictly equal: 3 !== 4
    throws: Error: boom
    [vitest]
    1 failed | 1 passed (2)
    j.spec.js > math > adds: AssertionError: expected 3 to be 4 // Object.is equality - 4 + 3
    [jest]
    1 failed, 1 passed, 2 total
    math › adds: expect(received).toBe(expected) // Object.is equality Expected: 4 Received: 3
    [mocha]
    1 passing, 1 failing
    adds: AssertionError [ERR_ASSERTION]: Expected values to be strictly equal: 3 !== 4
    [pytest]
    1 failed, 1 passed
    test_a.py::T::test_adds - AssertionError: 3 != 4
    [unittest]
    Ran 2 tests, FAILED (failures=1)
    test_adds: AssertionError: 3 != 4
    [cargo]
    1 passed; 1 failed; 0 ignored
    adds: src/lib.rs:2:19: assertion \`left == right\` failed left: 3 right: 4
    [cargo-build]
    error[E0308]: mismatched types: src/lib.rs:1:12
    [maven]
    Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, BUILD FAILURE
    ATest.adds:1 expected: <4> but was: <3>
    [tsc]
    a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.
    a.ts(1,24): error TS2304: Cannot find name 'b'."
  `);
});

test("reads the formats of go and Gradle", () => {
  expect(
    failed("ok  \ta/b\t0.1s\n--- FAIL: TestAdd (0.00s)\n    a_test.go:7: got 3\nFAIL\nFAIL\ta/c\t0.2s\nFAIL\n"),
  ).toBe("FAIL a/c, ok a/b\nTestAdd: a_test.go:7: got 3");
  expect(
    failed(
      "ATest > adds() FAILED\n    java.lang.AssertionError at ATest.java:5\n\n2 tests completed, 1 failed\nBUILD FAILED in 1s",
    ),
  ).toBe("2 tests completed, 1 failed, BUILD FAILED\nATest > adds(): java.lang.AssertionError at ATest.java:5");
});

test("sums the counts of several runs", () => {
  const output = [2, 3].map((count) => `test result: ok. ${count} passed; 0 failed; 0 ignored; 0 measured`).join("\n");
  expect(summarizeCheck({ output, exitCode: 0, timedOut: false })).toBe("5 passed; 0 failed; 0 ignored");
});

test("falls back to the error and the tail, and stays short", () => {
  expect(failed("a.js:1\n\u001b[31mTypeError: x\u001b[0m\n    at f (a.js:1)\n\nNode.js v20.0.0\n")).toBe(
    "a.js:1\nTypeError: x",
  );
  expect(failed(`${"x".repeat(5000)}\n`.repeat(200)).length).toBeLessThan(1000);
  expect(failed("")).toBe("No output");
  expect(summarizeCheck({ output: "# pass 3\n", exitCode: null, timedOut: true })).toMatch(/^Timed out\npass 3/);
});
