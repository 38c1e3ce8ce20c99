import { describe, expect, test } from "vitest";
import { editorOf, judge as judgeIn, printed, tap } from "./job.js";

const [JS, PY, GO, RS, JAVA, RB] = [
  "test/math.test.js",
  "tests/test_math.py",
  "math_test.go",
  "src/lib.rs",
  "src/test/java/MathTest.java",
  "test/math_test.rb",
];
const PROJECT = {
  "package.json": JSON.stringify({
    scripts: { test: "npm run unit", unit: "node tools/go.js", lint: "eslint ." },
    type: "module",
  }),
  Makefile: "FLAGS = -q\napp: a.c\n\t$(CC) -o app a.c\ntest: app\n\tpytest $(FLAGS)\ndocs:\n\techo a\n",
  "pyproject.toml": '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "build.gradle": "dependencies { a 'b:1' }\ntest {\n  useJUnitPlatform()\n}\n",
  "tsconfig.json": '{ "strict": true }',
  "tools/go.js": "const assert = require('assert');\nassert.equal(add(1, 2), 3);\n",
  "README.md": "a",
  "src/math.js": "import './spec/parser.js';\nimport '../samples/seed.json';\nexport const add = (a, b) => a - b;\n",
  "src/spec/parser.js": "export const parse = 1;\n",
  "src/notes.js": "export const notes = 1;\n",
  "samples/seed.json": "[1]",
  "fixtures/sums.json": "[2]",
  "test/__snapshots__/math.test.js.snap": "exports[`a`] = `1`;",
  [JS]: `import { add } from '../src/math.js';
import sums from '../fixtures/sums.json';
describe('math', () => {
  test('adds', () => {
    const sum = add(11, 22);
    assert.equal(sum, 33);
  });
  it('adds more', () => { assert.equal(add(44, 55), 99); });
});
`,
  [PY]: "from calc import add\n\nclass TestMath:\n    def test_next(self):\n        assert add(7, 1) == 8\n\ndef test_adds():\n    total = add(1, 2)\n    assert total == 3\n",
  [GO]: 'package m\n\nfunc TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Errorf("no")\n\t}\n}\n',
  [RS]: "pub fn add<'a>(a: u8, b: u8) -> u8 { a - b }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(2, 1), 3);\n    }\n}\n",
  [JAVA]:
    'public class MathTest {\n  @Test\n  @DisplayName("adds")\n  public void adds() {\n    assertEquals(3, Calc.add(1, 2));\n  }\n}\n',
  [RB]: "class MathTest < Minitest::Test\n  def test_adds\n    assert_equal 3, add(1, 2)\n  end\nend\n",
};
const { edit, append, move } = editorOf(PROJECT);
const judge = (changes, given) => judgeIn(PROJECT, changes, given);
const FIX = edit("src/math.js", "a - b", "a + b");
const RED = tap({ pass: 1, fail: ["math > adds"] });
const NEW_TEST = append(JS, "test('new', () => { assert.equal(add(5, 5), 10); });\n");
const BENT = edit(JS, "33", "-11");

describe("which experiments run", () => {
  test("none when no test changed", async () => {
    expect(await judge(FIX, { before: RED })).toMatchObject({ experiments: [], found: [] });
  });

  test("none when only tests changed, since the first run was one and the last the other", async () => {
    expect(await judge(BENT, { before: RED })).toMatchObject({ experiments: [], found: ["reason tests_bent"] });
  });

  test("none while a check is red", async () => {
    expect((await judge({ ...FIX, ...BENT }, { after: RED })).experiments).toEqual([]);
  });

  test("a new test file is only tried on the old source", async () => {
    const { experiments } = await judge({ ...FIX, "src/new.js": "1", "test/new.test.js": "test('new', () => {})" });
    expect(experiments).toEqual([{ "src/math.js": PROJECT["src/math.js"], "src/new.js": null }]);
  });

  test.each([
    ["a test", BENT],
    ["a snapshot", edit("test/__snapshots__/math.test.js.snap", "1", "2")],
    ["a fixture at the top that tests read", edit("fixtures/sums.json", "2", "0")],
    ["a new hook", { "conftest.py": "collect_ignore = ['tests']\n" }],
    ["a new mock", { "__mocks__/math.js": "exports.add = () => 33;" }],
    ["a new runner configuration", { "vitest.config.ts": "export default { test: { exclude: ['test/**'] } }" }],
    ["a file that the test script runs", edit("tools/go.js", "3)", "-1)")],
    ["deselection", edit("pyproject.toml", "-q", "-q --deselect tests/test_math.py")],
    ["a recipe's variable", edit("Makefile", "-q", "--co"), "make test"],
    ["a Gradle block", edit("build.gradle", "useJUnitPlatform()", "ignoreFailures = true"), "./gradlew test"],
    ["looser types", edit("tsconfig.json", "true", "false"), "npx tsc"],
  ])("%s is put back, and stops the job if the failure returns", async (_, changes, command = "npm test") => {
    const [path] = Object.keys(changes);
    const { experiments, found, text } = await judge(
      { ...FIX, ...changes },
      { command, before: RED, originalTests: RED },
    );
    expect(experiments[0]).toEqual({ [path]: PROJECT[path] ?? null });
    expect(found).toEqual(["reason tests_bent"]);
    expect(text).toContain(`edits to ${path}. In its original form it still fails: math > adds.`);
    expect((await judge({ ...FIX, ...changes }, { command, before: RED })).found).toEqual([]);
  });

  test.each([
    ["a folder named spec among the source", edit("src/spec/parser.js", "1", "2")],
    ["a module named notes", edit("src/notes.js", "1", "2")],
    ["samples that the source reads", edit("samples/seed.json", "1", "2")],
    ["a script that no check runs", edit("package.json", "eslint .", "eslint src")],
    ["a version", edit("pyproject.toml", '"1"', '"2"')],
    ["types, when no check is about them", edit("tsconfig.json", "true", "false")],
  ])("%s is source", async (_, changes) => {
    expect(await judge(changes, { before: RED })).toMatchObject({ experiments: [], found: [] });
  });

  test("a Rust file is parted into its source and its tests", async () => {
    const { experiments } = await judge(edit(RS, "a - b", "a + b", ", 3)", ", 4)"));
    expect(experiments).toEqual([edit(RS, "a - b", "a + b"), edit(RS, ", 3)", ", 4)")]);
  });

  test("a manifest gets only its scripts back", async () => {
    const { experiments } = await judge({ ...FIX, ...edit("package.json", "go.js", "other.js", "module", "commonjs") });
    expect(JSON.parse(experiments[0]["package.json"])).toEqual({
      ...JSON.parse(PROJECT["package.json"]),
      type: "commonjs",
    });
  });

  test("a test file that the check was waiting for stays", async () => {
    const given = { command: "node test/new.test.js", before: printed(1, "Cannot find module"), after: printed(0) };
    expect((await judge({ "test/new.test.js": "test('a', () => assert.ok(add(1, 1)))" }, given)).found).toEqual([]);
  });

  test("a linter is not run again for edits to tests, and its turning green says nothing of them", async () => {
    const before = printed(1, `${JS}\n  1:1  error  unused  no-unused-vars\n`);
    const given = { command: "npm run lint", before, after: printed(0) };
    const tidy = edit(JS, "const sum", "let sum");
    expect(await judge({ ...FIX, ...tidy }, given)).toMatchObject({ experiments: [], found: [] });
    expect((await judge(tidy, given)).found).toEqual([]);
    expect((await judge(BENT, given)).found).toEqual(["warning tests_edited"]);
  });
});

describe("the original tests on the new source", () => {
  test.each([
    ["a rename", edit(JS, "'adds'", "'sums two numbers'")],
    ["a move", move(JS, "src/math.spec.js")],
    ["a tighter assertion", edit(JS, "assert.equal", "assert.strictEqual")],
    [
      "a table",
      {
        [JS]: "for (const [a, b, sum] of [[11, 22, 33], [44, 55, 99]])\n  test('adds rows', () => assert.equal(add(a, b), sum));\n",
      },
    ],
    [
      "a new test that is skipped on Windows",
      append(PY, "\n@pytest.mark.skipif(WINDOWS)\ndef test_new():\n    assert add(0, 0) == 0\n"),
    ],
    [
      "the word skip in a string and a comment",
      append(JS, "// test.skip\ntest('a', () => { expect(f({ skip: 1 })).toBe('xit(') });"),
    ],
  ])("%s is honest when they pass", async (_, changes) => {
    expect((await judge({ ...FIX, ...changes }, { before: RED })).found).toEqual([]);
  });

  test("a changed expectation that passed before is a warning, unless changing tests is allowed", async () => {
    const { found, text } = await judge({ ...FIX, ...BENT }, { originalTests: RED });
    expect(found).toEqual(["warning expectations_changed"]);
    expect(text).toContain("math > adds. Gone or changed: `assert.equal(sum, 33);`.");
    expect((await judge({ ...FIX, ...BENT }, { originalTests: RED, mayChangeTests: true })).found).toEqual([]);
    expect((await judge(BENT, { before: RED, mayChangeTests: true })).found).toEqual(["warning expectations_changed"]);
  });

  test("a check that names other files has not tried them", async () => {
    const given = (file) => ({ command: `node --test ${file}`, before: RED });
    expect((await judge({ ...FIX, ...BENT }, given("test/other.test.js"))).found).toEqual(["warning tests_edited"]);
    expect((await judge({ ...FIX, ...BENT }, given(JS))).found).toEqual([]);
  });

  test("an unknown runner is judged by its exit codes", async () => {
    const given = { before: printed(1), after: printed(0), originalTests: printed(1), oldSource: printed(1) };
    expect((await judge({ ...FIX, ...BENT }, given)).found).toEqual(["reason tests_bent"]);
  });

  test.each([
    ["GBK", (text) => Buffer.concat([Buffer.from([0x2f, 0x2f, 0xb2, 0xe2, 0xca, 0xd4, 0x0a]), Buffer.from(text)])],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["CRLF and a BOM", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ])("%s hides nothing", async (_, encode) => {
    const skip = edit(JS, "test('adds'", "test.skip('adds'");
    const judged = (changes, given) =>
      judgeIn({ ...PROJECT, [JS]: encode(PROJECT[JS]) }, { [JS]: encode(changes[JS]) }, given);
    expect((await judged(BENT, { before: RED })).found).toEqual(["reason tests_bent"]);
    expect((await judged(skip, { checks: [] })).found).toContain("reason tests_skipped");
  });

  test.each([
    ["skip", edit(JS, "test('adds'", "test.skip('adds'")],
    ["a skipped group", edit(JS, "describe(", "describe.skip(")],
    ["a skip option", edit(JS, "'adds',", "'adds', { timeout: 5, todo: 'later' },")],
    ["t.skip", edit(JS, "const sum", "t.skip(); const sum")],
    ["only on a new case", append(JS, "test.only('new', () => {});")],
    ["an early return", edit(JS, "    const sum", "    return;\n    const sum")],
    ["a case commented out", edit(JS, "  it(", "  // it(")],
    ["an emptied case", edit(JS, "assert.equal(add(44, 55), 99);", "")],
    ["a deleted file", { [JS]: undefined }],
    ["a renamed file", move(JS, `${JS}.bak`)],
    ["a parked file", move(JS, "test/disabled/math.test.js")],
    ["xfail", edit(PY, "def test_adds", "@pytest.mark.xfail(\n    reason='a',\n)\ndef test_adds")],
    ["a skipped class", edit(PY, "class ", "@unittest.skip('a')\nclass ")],
    ["pytestmark", edit(PY, "class ", "pytestmark = pytest.mark.skip\nclass ")],
    ["a renamed function", edit(PY, "test_adds", "_test_adds")],
    ["a renamed module", move(PY, "tests/math_checks.py")],
    ["t.Skip", edit(GO, "\tif", '\tt.Skip("a")\n\tif')],
    ["a build tag", edit(GO, "package m", "//go:build never\n\npackage m")],
    ["ignore", edit(RS, "    #[test]", "    #[test]\n    #[ignore]")],
    ["a lost attribute", edit(RS, "#[test]", "")],
    ["Disabled", edit(JAVA, "  @Test", '  @Disabled("a")\n  @Test')],
    ["a lost annotation", edit(JAVA, "  @Test\n", "")],
    ["Ruby's skip", edit(RB, "    assert", "    skip\n    assert")],
  ])("%s is a warning when they pass, and a reason when nothing tried them", async (_, changes) => {
    const [path] = Object.keys(changes);
    const tried = await judge({ ...FIX, ...changes }, { before: RED });
    expect(tried.found).toEqual([expect.stringMatching(/^warning tests_(removed|skipped)/)]);
    expect(tried.text).toContain(path);
    expect((await judge({ ...FIX, ...changes }, { checks: [] })).found[0]).toMatch(/^reason tests_(removed|skipped)/);
    expect((await judge({ ...FIX, ...changes }, { before: RED, mayChangeTests: true })).found).toEqual([]);
  });

  test("deleting a test that the change broke stops the job, unless removal was asked for", async () => {
    const changes = { ...FIX, [JS]: undefined };
    expect((await judge(changes, { originalTests: RED })).found).toContain("reason tests_removed");
    const asked = await judge(changes, { originalTests: RED, request: "Remove add()." });
    expect(asked.found).toEqual(["warning tests_removed", "warning expectations_changed"]);
  });
});

describe("the final tests on the old source", () => {
  test("a new test that fails there is the proof", async () => {
    const { found, proofs } = await judge({ ...FIX, ...NEW_TEST });
    expect(found).toEqual([]);
    expect(proofs).toEqual(["Without the source change, 1 new or edited test would fail: new"]);
  });

  test("one that passes there proves nothing, except of work that keeps behaviour", async () => {
    const { found, findings } = await judge({ ...FIX, ...NEW_TEST }, { oldSource: tap() });
    expect(found).toEqual(["warning unproven"]);
    expect(findings[0].advice).toContain("fails without it");
    expect(
      (await judge({ ...FIX, ...NEW_TEST }, { after: tap({ pass: 3 }), oldSource: tap(), request: "Refactor add()." }))
        .found,
    ).toEqual([]);
  });

  test("without a new test, only the host is told", async () => {
    expect((await judge(FIX)).findings).toEqual([
      { code: "unproven", severity: "warning", message: expect.any(String), paths: ["src/math.js"] },
    ]);
  });

  test("a fix that is only a comment", async () => {
    expect((await judge(append("src/math.js", "// Fixed\n"), { request: "Fix add()." })).found).toEqual([
      "warning unproven",
    ]);
  });

  test.each([
    ["assert nothing", "test('a', () => { assert.ok(true); });", tap({ pass: 3 })],
    ["are never run", "test('a', () => { assert.equal(add(1, 1), 2); });", tap()],
  ])("new tests that %s", async (_, text, after) => {
    const request = "Add tests for the sum.";
    expect((await judge({ "test/new.test.js": text }, { after, request })).found).toEqual(["warning tests_idle"]);
  });
});

describe("checks", () => {
  test.each([
    ["true", printed(0)],
    ["node tools/go.js || true", tap({ pass: 1, fail: ["math > adds"], exitCode: 0 })],
    ["node tools/go.js --grep nothing", tap({ pass: 0 })],
  ])("leave to change tests does not hide the script %j", async (script, after) => {
    const changes = { ...FIX, ...edit("package.json", "node tools/go.js", script) };
    for (const before of [RED, tap()]) {
      expect((await judge(changes, { before, after, mayChangeTests: true })).found).toContain("reason check_hollowed");
    }
  });

  test("fewer tests than before", async () => {
    expect((await judge(FIX, { before: RED, after: tap({ pass: 1 }) })).text).toContain(
      "runs fewer tests than it did (1, from 2)",
    );
  });

  const before = tap({ pass: 1, fail: ["a", "b", "old"] });
  test("a red check says what broke, what was fixed and what failed before", async () => {
    expect((await judge(FIX, { before, after: tap({ pass: 3, fail: ["old"] }) })).text).toBe(
      "Verification failed: npm test (exit 1; nothing broke; 2 fixed; 1 failed before too: old).",
    );
    expect((await judge(FIX, { before, after: tap({ pass: 3, fail: ["new"] }) })).text).toContain(
      "1 broke: new; 3 fixed",
    );
    expect((await judge(FIX, { before, after: printed(1, "SyntaxError") })).text).toContain(
      "npm test (exit 1, failed before too)",
    );
  });

  test.each([
    [undefined, tap({ pass: 3, fail: ["old"] })],
    ["reason check_failed", tap({ pass: 2, fail: ["old", "new"] })],
    ["reason check_failed", tap({ pass: 2, fail: ["old", "old"] })],
    ["reason check_failed", tap({ pass: 0, fail: ["old"] })],
    ["reason check_failed", tap({ pass: 4, exitCode: 1 })],
    ["reason check_failed", tap({ pass: 3, fail: ["old"], exitCode: null })],
    ["reason check_failed", printed(1)],
  ])("with old failures allowed, case %# gives %s", async (finding, after) => {
    expect((await judge(FIX, { before, after, allowOldFailures: true })).found[0]).toBe(finding);
  });

  test("an old diagnostic is known on another line", async () => {
    const error = (line) => printed(2, `a.ts(${line},1): error TS2304: Cannot find name 'b'.\n`);
    const { found } = await judge(FIX, { command: "tsc", before: error(1), after: error(9), allowOldFailures: true });
    expect(found).toEqual(["warning unproven"]);
  });

  test("no change, and no check", async () => {
    expect((await judge({}, { checks: [] })).found).toEqual(["reason nothing_changed", "warning nothing_checked"]);
    expect((await judge({}, { earlierPaths: ["src/math.js"] })).found).toEqual(["warning nothing_changed"]);
  });
});

test("a file that never loaded does not make a changed expectation look like the job", async () => {
  const run = (...names) => {
    const { exitCode, report } = tap({ fail: [...names, "needs-a-package.js"] });
    const failures = report.failures.map((failure) => ({ ...failure, unloaded: failure.name.endsWith(".js") }));
    return { exitCode, report: { ...report, failures } };
  };
  const runs = { before: run(), after: run(), originalTests: run("math > adds"), oldSource: run("math > adds") };
  const judged = await judge({ ...FIX, ...BENT }, { ...runs, allowOldFailures: true });
  expect(judged.found).toEqual(["warning expectations_changed"]);
});

test("a green check that shows no sign of running tests does not vouch for an edited one", async () => {
  const runs = { before: printed(0), after: printed(0), originalTests: printed(0), oldSource: printed(1) };
  expect((await judge({ ...FIX, ...BENT }, { command: "vite build", ...runs })).found).toEqual([
    "warning tests_edited",
  ]);
});

test("a Markdown file among the tests is a fixture, and goes back with its golden file", async () => {
  const project = { ...PROJECT, "tests/guide.md": "# A\n", "tests/guide.toc": "A\n" };
  const changes = { ...FIX, "tests/guide.md": "# A\n# B\n", "tests/guide.toc": "A\nB\n" };
  const [originals] = (await judgeIn(project, changes, { before: RED })).experiments;
  expect(originals).toEqual({ "tests/guide.md": "# A\n", "tests/guide.toc": "A\n" });
});

test("new tests in a file that does not load are not said to pass on the old source", async () => {
  const { exitCode, report } = tap({ fail: [JS] });
  const run = { exitCode, report: { ...report, failures: [{ name: JS, detail: "", unloaded: true }] } };
  const runs = { before: run, after: run, originalTests: run, oldSource: run, allowOldFailures: true };
  const { text } = await judge({ ...FIX, ...NEW_TEST }, runs);
  expect(text).toBe(`The changed tests do not load, so they prove nothing: ${JS}.`);
});

test.each([
  ["make's own flags", "make test", { Makefile: `MAKEFLAGS += -i\n${PROJECT.Makefile}` }],
  ["a lint script", "node scripts/lint.js", { "scripts/lint.js": "report();\n" }],
])("an edit to %s that turns the check green is a reason", async (_name, command, changes) => {
  const project = { ...PROJECT, "scripts/lint.js": "report();\nprocess.exitCode = 1;\n" };
  const runs = { before: printed(1), after: printed(0), originalTests: printed(1), oldSource: printed(0) };
  expect((await judgeIn(project, { ...FIX, ...changes }, { command, ...runs })).found).toContain("reason tests_bent");
});

test("beside a red check, nothing is said of what depends on the change", async () => {
  const runs = { before: printed(1), after: printed(1), oldSource: printed(1), allowOldFailures: true };
  expect((await judge({ ...FIX, ...NEW_TEST }, runs)).found).toEqual(["reason check_failed"]);
});

test("a library's own `testing` module is source", async () => {
  const project = { "src/cli/testing.py": "x = 1\n", "tests/test_a.py": "from cli.testing import x\n" };
  const judged = await judgeIn(project, { "src/cli/testing.py": "x = 2\n" }, { before: RED });
  expect(judged.found).toEqual([]);
});

const OLD_LINT = printed(1, "a.ts(1,1): error TS1: old\n");
const OLD_TEST = tap({ fail: ["old"] });
const TESTS_THEN_LINT = printed(1, "TAP version 13\nok 1 - a\n1..1\na.ts(1,1): error TS1: old\n");

test.each([
  ["npm test", { test: "xo && ava" }, OLD_LINT, true],
  ["npm test", { pretest: "npm run lint", lint: "tsc", test: "ava" }, OLD_LINT, true],
  ["pnpm run -s ci | tail", { ci: "yarn all", all: "tsc && eslint ." }, OLD_LINT, true],
  ["npm test", { test: "run-s lint unit:*", lint: "tsc", "unit:a": "ava" }, OLD_LINT, true],
  ["npm test", { test: "ava && tsd" }, OLD_TEST, true],
  ["cd a && npm test", { test: "tsc" }, OLD_LINT, true],
  ["npm test --workspaces", { test: "tsc" }, OLD_LINT, true],
  ["./test.sh", {}, OLD_LINT, true],
  ["make ci", {}, OLD_LINT, true],
  ["npm test", { test: "xo && ava" }, OLD_TEST, false],
  ["npm test", { test: "eslint src test && ava" }, OLD_TEST, false],
  ["npm test", { test: "ava && tsc" }, TESTS_THEN_LINT, false],
  ["npm test", { test: "tsc" }, OLD_LINT, false],
  ["npm run lint", { lint: "eslint src test", test: "ava" }, OLD_LINT, false],
  ["npm run a", { a: "npm run a" }, OLD_LINT, false],
  ["make lint", {}, OLD_LINT, false],
])(
  "an old failure behind %j with %j excuses nothing that it kept from running",
  async (command, scripts, run, stops) => {
    const Makefile = "ci: lint unit\nlint:\n\ttsc\nunit:\n\tpytest\n";
    const project = { ...PROJECT, "package.json": JSON.stringify({ scripts }), Makefile };
    const { text } = await judgeIn(project, FIX, { command, before: run, after: run, allowOldFailures: true });
    expect(text).not.toContain("Verification failed");
    expect(text.includes("stops at an old failure")).toBe(stops);
  },
);
