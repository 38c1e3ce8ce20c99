import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { describeFaults, faultsOf, isReportFile, readReport, summarizeRun } from "../../src/index.js";

const sample = (name) => new URL(`samples/${name}`, import.meta.url);
const textOf = (name) => readFileSync(sample(`${name}.txt`), "utf8");
function runOf(name, { withXml = true, edit = (text) => text } = {}) {
  const xml = sample(`${name}.xml`);
  const reportFiles = withXml && existsSync(xml) ? [readFileSync(xml, "utf8")] : [];
  const report = readReport({ output: edit(textOf(name)), reportFiles, root: "/project" });
  return { exitCode: name.endsWith("green") ? 0 : 1, report };
}
const namesIn = ({ report }) => report.failures.map(({ name }) => name);

const NESTED = ["math > subtracts", "math > division > divides"];
const inFile = (file) => NESTED.map((name) => `${file} > ${name}`);
const PYTEST = ["tests/test_calc.py::test_subtracts[3 - 1]", "tests/test_calc.py::TestDivision::test_divides"];
const UNITTEST = ["test_calc.MathTest.test_divides", "test_calc.MathTest.test_subtracts"];
const GO = ["calc TestSubtracts", "calc TestDivision/divides_evenly"];
const JAVA = ["demo.CalcTest.subtracts", "demo.CalcTest.divides"];
const RED = {
  "node-tap": NESTED,
  "node-spec": NESTED,
  mocha: NESTED,
  "mocha-json": ["math subtracts", "math division divides"],
  jest: inFile("test/calc.test.js"),
  "jest-json": inFile("test/calc.test.js"),
  vitest: inFile("test/calc.test.mjs"),
  "vitest-json": inFile("test/calc.test.mjs"),
  ava: ["subtracts", "divides"],
  tap: ["test/calc.test.js > subtracts", "test/calc.test.js > divides"],
  pytest: PYTEST,
  "pytest-verbose": PYTEST,
  "pytest-quiet": ["tests.test_calc.test_subtracts[3 - 1]", "tests.test_calc.TestDivision.test_divides"],
  unittest: UNITTEST,
  "unittest-verbose": UNITTEST,
  "go-verbose": GO,
  "go-json": GO,
  cargo: ["tests::divides", "tests::subtracts"],
  "cargo-quiet": ["tests::divides", "tests::subtracts"],
  nextest: ["calc tests::subtracts", "calc tests::divides"],
  maven: JAVA,
  gradle: JAVA,
  ctest: ["subtracts", "divides"],
  rspec: ["math subtracts", "math divides"],
  minitest: ["CalcTest#test_divides", "CalcTest#test_subtracts"],
  "test-unit": ["test_divides(CalcTest)", "test_subtracts(CalcTest)"],
  phpunit: ["CalcTest::testDivides", "CalcTest::testSubtracts"],
};

describe.each([
  ["as printed", (text) => text],
  ["with CRLF and colours", (text) => text.replace(/^(.+)$/gm, "\u001b[31m$1\u001b[0m").replaceAll("\n", "\r\n")],
])("%s", (_, edit) => {
  test.each(Object.entries(RED))("%s counts and names its failures", (name, failures) => {
    const run = runOf(`${name}.red`, { edit });
    expect(run.report.counts).toEqual({ passed: 2, failed: 2, skipped: 1 });
    expect(namesIn(run)).toEqual(failures);
    expect(run.report.diagnostics).toEqual([]);
  });
});

test.each(
  "node-tap node-spec mocha jest vitest ava tap pytest unittest cargo nextest maven gradle ctest rspec minitest test-unit phpunit".split(
    " ",
  ),
)("a green run of %s", (name) => {
  expect(summarizeRun(runOf(`${name}.green`))).toBe("4 passed, 1 skipped");
});

test.each("node-tap node-spec jest vitest ava tap pytest unittest go go-json rspec".split(" "))(
  "%s marks a file that does not load",
  (name) => {
    expect(runOf(`${name}.broken`).report.failures).toEqual([expect.objectContaining({ unloaded: true })]);
  },
);

test("runners that count less, and consoles without their reports", () => {
  expect(summarizeRun(runOf("go.red"))).toBe(
    "2 failed\ncalc TestSubtracts: calc_test.go:13: got 4, want 2\ncalc TestDivision/divides_evenly: calc_test.go:19: got 0, want 2",
  );
  expect(summarizeRun(runOf("go.green"))).toBe("No test failed");
  expect(namesIn(runOf("tape.red"))).toEqual(["subtracts", "divides"]);
  for (const name of ["maven.red", "gradle.red"]) {
    const run = runOf(name, { withXml: false });
    expect(run.report.counts).toEqual({ passed: 2, failed: 2, skipped: 1 });
    expect(namesIn(run)).toEqual(["CalcTest.subtracts", "CalcTest.divides"]);
  }
  expect(namesIn(runOf("pytest-quiet.red", { withXml: false }))).toEqual([
    "test_subtracts[3 - 1]",
    "TestDivision.test_divides",
  ]);
});

test.each(["go-none.green", "pytest-none.green"])("%s ran nothing", (name) => {
  expect(summarizeRun(runOf(name))).toBe("No test ran");
});

test.each([
  ["turbo", "a:test ", "b:test "],
  ["pnpm-recursive", "packages/a test ", "packages/b test "],
  ["npm-workspaces", "", ""],
])("%s holds two runners", (name, ...tasks) => {
  const run = runOf(`${name}.red`);
  expect(run.report.counts).toEqual({ passed: 4, failed: 4, skipped: 2 });
  expect(namesIn(run).sort()).toEqual(tasks.flatMap((task) => NESTED.map((title) => task + title)).sort());
});

test.each([
  ["tsc.red", true, "src/a.ts:1 TS2322", "src/a.ts:2 TS2304"],
  ["tsc-pretty.red", true, "src/a.ts:1 TS2322", "src/a.ts:2 TS2304"],
  ["eslint.red", true, "src/a.js:1 no-unused-vars", "src/a.js:2 no-undef"],
  ["eslint-json.red", true, "src/a.js:1 no-unused-vars", "src/a.js:2 no-undef"],
  ["ruff.red", true, "src/a.py:1 F401", "src/a.py:4 F821"],
  ["ruff-concise.red", true, "src/a.py:1 F401", "src/a.py:4 F821"],
  ["mypy.red", true, "src/a.py:3 assignment", "src/a.py:4 name-defined"],
  ["clippy.red", true, "src/lib.rs:2", "src/lib.rs:5"],
  ["cargo.broken", false, "src/lib.rs:2 E0277"],
  ["maven.broken", false, "src/main/java/demo/Calc.java:4"],
  ["gradle.broken", false, "src/main/java/demo/Calc.java:4"],
])("%s gives diagnostics", (name, isLint, ...names) => {
  expect(faultsOf(runOf(name)).map((fault) => [fault.name, fault.diagnostic.isLint])).toEqual(
    names.map((found) => [found, isLint]),
  );
});

test.each([
  ["node-tap", "math > subtracts: Expected values to be strictly equal: 4 !== 2"],
  ["jest", "Expected: 2 Received: 4"],
  ["pytest", "test_subtracts[3 - 1]: assert 4 == 2"],
  ["nextest", "assertion `left == right` failed left: 4 right: 2"],
  ["rspec", "math subtracts: expected: 2 got: 4"],
  ["maven", "expected:<2> but was:<4>"],
])("%s says what went wrong in a line, and where in the details", (name, gist) => {
  const run = runOf(`${name}.red`);
  expect(summarizeRun(run)).toContain(gist);
  const details = describeFaults(faultsOf(run), 6000);
  expect(details).toMatch(/(?:calc\.test\.js|test_calc\.py|lib\.rs|calc_spec\.rb|CalcTest\.java):\d+/);
  expect(details).not.toMatch(/node:internal|org\.junit|adds zero.*✓|core::panicking/);
});

test("an unknown runner is summed up by the end of its output", () => {
  const summarize = (output, exitCode = 1) => summarizeRun({ exitCode, report: readReport({ output }) });
  expect(summarizeRun(runOf("mocha.broken"))).toContain("SyntaxError: Unexpected token");
  expect(summarize("a.js:1\nTypeError: x\n    at f (a.js:1)\n\nNode.js v20.0.0\n")).toBe("a.js:1\nTypeError: x");
  expect(summarize("one\nall good\n", 0)).toBe("all good");
  expect(summarize(`${"x".repeat(50_000)}\n`.repeat(20)).length).toBeLessThan(1000);
  expect(summarize("")).toBe("No output");
});

test("a failure in the middle of a long output is found, and many stay bounded", () => {
  const points = Array.from(
    { length: 20_000 },
    (_, at) => `# Subtest: t${at}\n${at % 100 === 50 ? "not " : ""}ok ${at + 1} - t${at}`,
  );
  const run = { exitCode: 1, report: readReport({ output: `TAP version 13\n${points.join("\n")}\n1..20000\n` }) };
  expect(run.report.counts).toEqual({ passed: 19_800, failed: 200, skipped: 0 });
  expect(summarizeRun(run)).toBe("19800 passed, 200 failed\nt50\nt150\nt250\nand 197 more");
  expect(describeFaults(faultsOf(run), 600)).toMatch(/^[\s\S]{500,900}and \d+ more$/);
});

test("report files are known by their places, and half of one is passed over", () => {
  const paths = [
    "a/target/surefire-reports/TEST-a.B.xml",
    "build/test-results/test/TEST-a.B.xml",
    "junit.xml",
    "pom.xml",
  ];
  expect(paths.map(isReportFile)).toEqual([true, true, true, false]);
  expect(readReport({ output: "", reportFiles: ["<testsuite><testcase"] }).runners).toEqual([]);
});

test.each([
  [
    "jest, where one package has no tests",
    `No tests found, exiting with code 0\n${textOf("jest.red")}`,
    [runOf("jest.red")],
  ],
  [
    "JSON beside another runner's text",
    textOf("jest-json.red") + textOf("pytest.red"),
    [runOf("pytest.red"), runOf("jest-json.red")],
  ],
])("%s counts every part", (_, output, parts) => {
  const report = readReport({ output, root: "/project" });
  expect(namesIn({ report })).toEqual(parts.flatMap(namesIn));
  expect(report.counts.passed).toBe(parts.reduce((sum, part) => sum + part.report.counts.passed, 0));
});

test.each([
  [
    "=== RUN   TestA\n--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/a/b (0.00s)\n--- PASS: TestB (0.00s)\n    --- PASS: TestB/c (0.00s)\nFAIL\tm/a\t0.1s\n",
    "a TestA/a/b",
  ],
  ["1..2\nok - adds\nnot ok - divides\n", "divides"],
  [
    "=== short test summary info ===\nFAILED a.py::b[x[0] - y] - no\n=== 1 failed, 1 passed in 0.1s ===\n",
    "a.py::b[x[0] - y]",
  ],
])("%j has one test that passes and one that fails", (output, name) => {
  const report = readReport({ output });
  expect([report.counts, namesIn({ report })]).toEqual([{ passed: 1, failed: 1, skipped: 0 }, [name]]);
});

test("failed subtests of unittest count as their one test, so a green run has no fewer", () => {
  const failures = [1, 2, 3].map((n) => `${"=".repeat(70)}\nFAIL: test_a (m.T.test_a) (n=${n})\n`).join("");
  const output = `${failures + "-".repeat(70)}\nRan 3 tests in 0.1s\n\nFAILED (failures=3)\n`;
  expect(readReport({ output }).counts).toEqual({ passed: 2, failed: 1, skipped: 0 });
  expect(readReport({ output }).failures).toHaveLength(3);
});
