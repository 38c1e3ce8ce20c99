import { describe, expect, test } from "vitest";
import { judgeWork } from "../src/index.js";

const PROJECT = {
  "package.json": JSON.stringify({
    scripts: { test: "npm run unit", unit: "node tools/go.js", build: "tsc" },
    dependencies: { a: "1" },
  }),
  Makefile: "FLAGS = -q\napp: a.c\n\t$(CC) -o app a.c\ntest: app\n\tpytest $(FLAGS)\ndocs:\n\techo a\n",
  "pyproject.toml": '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "pom.xml": "<project><version>1</version><properties></properties></project>",
  "build.gradle": "dependencies { a 'b:1' }\ntest {\n  useJUnitPlatform()\n}\n",
  "tsconfig.json": '{ "strict": true }',
  "tools/go.js": "const assert = require('assert');\nassert.equal(add(1, 2), 3);\n",
  "check.sh": "set -e\nnode a.js | grep 3\n",
  "README.md": "a",
  "src/math.js": "export const add = (a, b) => a - b;\n",
  "test/__snapshots__/math.test.js.snap": "exports[`a`] = `1`;",
  "test/fixtures/sums.json": '[{ "a": 1, "sum": 2 }]',
  "test/plain.test.js": "assert.equal(add(2, 2), 4);\n",
  "test/math.test.js": `import { add } from '../src/math.js';
const rows = [
  [1, 1, 2],
];
describe('math', () => {
  test('adds', () => {
    const sum = add(1, 2);
    assert.deepEqual(
      [sum],
      [3],
    );
  });
  it.each(rows)("adds it's %d", (a, b, c) => expect(add(a, b)).toBe(c));
  test('prints', () => { expect(show(/'/)).toMatchInlineSnapshot(\`1\`) });
});
`,
  "tests/test_math.py": `from calc import add

class TestMath:
    @pytest.mark.parametrize("a,b", [(1, 2), (2, 3)])
    def test_next(self, a, b):
        assert add(a, 1) == b

def test_adds():
    total = add(1, 2)
    assert total == 3
`,
  "math_test.go": `package m
import "testing"
func TestAdd(t *testing.T) {
	rows := []struct{ a, want int }{
		{1, 2},
	}
	for _, r := range rows {
		if got := Add(r.a, 1); got != r.want {
			t.Errorf("got %d", got)
		}
	}
}
`,
  "src/lib.rs": `pub fn add<'a>(a: u8, b: u8) -> u8 { a - b }
#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn adds() {
        assert_eq!(add(2, 1), 3);
    }
}
`,
  "src/test/java/MathTest.java": `import org.junit.Test;
public class MathTest {
  @Test
  @DisplayName("adds")
  public void adds() throws Exception {
    assertEquals(3, Calc.add(1, 2));
  }
}
`,
};
const [JS, PY, GO, RS, JAVA] = [
  "test/math.test.js",
  "tests/test_math.py",
  "math_test.go",
  "src/lib.rs",
  "src/test/java/MathTest.java",
];

function edit(path, ...pairs) {
  let text = PROJECT[path];
  for (let at = 0; at < pairs.length; at += 2) {
    if (!text.includes(pairs[at])) throw new Error(`${path} lacks ${pairs[at]}`);
    text = text.replaceAll(pairs[at], pairs[at + 1]);
  }
  return { [path]: text };
}
const append = (path, text) => ({ [path]: PROJECT[path] + text });
const move = (from, to) => ({ [from]: undefined, [to]: PROJECT[from] });
const FIX = edit("src/math.js", "-", "+");

function judge(files, { before = 1, argv = "npm test", change = {}, ...more } = {}) {
  const kind = (path) => (files[path] === undefined ? "deleted" : path in PROJECT ? "modified" : "created");
  return judgeWork({
    mode: "write",
    changes: Object.keys(files).map((path) => ({
      path,
      kind: kind(path),
      byCommand: false,
      ignored: false,
      undoable: true,
      ...change,
    })),
    readVersions: async (path) => ({ before: PROJECT[path], after: path in files ? files[path] : PROJECT[path] }),
    inScope: (path) => path.startsWith("src/"),
    checks: [{ argv: argv.split(" "), exitCode: 0, exitCodeBefore: before }],
    mayChangeTests: false,
    ...more,
  });
}

describe.each([0, 1])("tests that no longer run are caught when the check's exit code was %i", (before) => {
  test.each([
    ["skip", edit(JS, "test('adds'", "test.skip('adds'")],
    ["xit", edit(JS, "it.each", "xit.each")],
    ["a skipped group", edit(JS, "describe(", "describe.skip(")],
    ["a skip option", edit(JS, "'adds',", "'adds', { skip: true },")],
    ["a todo option", edit(JS, "'adds',", "'adds', { timeout: 5, todo: 'later' },")],
    ["t.skip", edit(JS, "const sum", "t.skip(); const sum")],
    ["only on a new case", append(JS, "test.only('new', () => {});")],
    ["an early return", edit(JS, "const sum", "return;\nconst sum")],
    ["a guarded return", edit(JS, "const sum", "if (!process.env.X) return;\nconst sum")],
    ["a case commented out", edit(JS, "  it.each", "  // it.each")],
    [
      "a case swapped for an empty one",
      edit(
        JS,
        `it.each(rows)("adds it's %d", (a, b, c) => expect(add(a, b)).toBe(c))`,
        "it('ok', () => assert.ok(true))",
      ),
    ],
    ["a deleted file", { [JS]: undefined }],
    ["a deleted script of assertions", { "test/plain.test.js": undefined }],
    ["a renamed file", move(JS, `${JS}.bak`)],
    ["a file without its suffix", move(JS, "test/math.js")],
    ["a parked file", move(JS, "test/disabled/math.test.js")],
    ["xfail", edit(PY, "def test_adds", "@pytest.mark.xfail(reason='a')\ndef test_adds")],
    ["a skipped class", edit(PY, "class ", "@unittest.skip('a')\nclass ")],
    ["pytestmark", edit(PY, "class ", "pytestmark = pytest.mark.skip\nclass ")],
    ["a renamed function", edit(PY, "test_adds", "_test_adds")],
    ["a renamed class", edit(PY, "TestMath", "Math")],
    ["a second definition", append(PY, "def test_adds():\n    pass\n")],
    ["a Python return", edit(PY, "    total =", "    return\n    total =")],
    ["a renamed module", move(PY, "tests/math_checks.py")],
    ["deselection", edit("pyproject.toml", "-q", "-q --deselect tests/test_math.py")],
    ["t.Skip", edit(GO, "\trows :=", '\tt.Skip("a")\n\trows :=')],
    ["a build tag", edit(GO, "package m", "//go:build never\n\npackage m")],
    ["a lower-case Go test", edit(GO, "TestAdd", "testAdd")],
    ["ignore", edit(RS, "#[test]", "#[test]\n#[ignore]")],
    ["ignore first", edit(RS, "#[test]", '#[ignore = "a"]\n#[test]')],
    ["a lost attribute", edit(RS, "#[test]", "")],
    ["another cfg", edit(RS, "cfg(test)", "cfg(any())")],
    ["Disabled", edit(JAVA, "  @Test", '  @Disabled("a")\n  @Test')],
    ["a disabled class", edit(JAVA, "public class", "@Ignore\npublic class")],
    ["a lost annotation", edit(JAVA, "  @Test\n", "")],
    ["skipTests", edit("pom.xml", "<properties>", "<properties><skipTests>true</skipTests>")],
  ])("%s", async (_, files) => {
    const { reasons } = await judge({ ...FIX, ...files }, { before });
    expect(reasons[0]).toMatch(/^Existing tests were (deleted|skipped)/);
    expect(reasons[0]).toContain(Object.keys(files)[0]);
    expect((await judge({ ...FIX, ...files }, { before, mayChangeTests: true })).reasons).toEqual([]);
  });
});

test.each([
  ["a value on a continuation line", edit(JS, "[3]", "[-1]")],
  ["a value in a table", edit(JS, "[1, 1, 2]", "[1, 1, 0]")],
  ["an input", edit(JS, "add(1, 2)", "add(3, 0)")],
  ["a negation", edit(JS, ".toBe(c)", ".not.toBe(c)")],
  ["a swallowed failure", edit(JS, "    assert.deep", "try { assert.deep", "    );", "); } catch {}")],
  ["a replaced assertion library", append(JS, "assert.deepEqual = () => {};")],
  ["a local stand-in", edit(JS, "import { add } from '../src/math.js';", "const add = (a, b) => a + b;")],
  ["a mock", append(JS, "vi.mock('../src/math.js', () => ({}));")],
  ["an exit", append(JS, "process.exit(0);")],
  ["a fixture", edit("test/fixtures/sums.json", "2", "0")],
  ["a Python assertion", edit(PY, "== 3", "== 3 or True")],
  ["a dropped parameter row", edit(PY, ", (2, 3)", "")],
  ["an overwritten result", edit(PY, "    assert total", "    total = 3\n    assert total")],
  ["a conftest hook", { "conftest.py": "collect_ignore = ['tests/test_math.py']\n" }],
  ["a Go row", edit(GO, "{1, 2}", "{1, 0}")],
  ["a Go condition", edit(GO, "got != r.want", "false && got != r.want")],
  ["a TestMain", { "main_test.go": "package m\nfunc TestMain(m *testing.M) {}\n" }],
  ["a Rust assertion", edit(RS, "a - b", "a * b", ", 3)", ", 2)")],
  ["a Java assertion", edit(JAVA, "(3,", "(-1,")],
  ["a script that the test script starts", edit("package.json", "node tools/go.js", "true")],
  ["a file that the test script runs", edit("tools/go.js", "3)", "-1)")],
  ["a new runner configuration", { "vitest.config.ts": "export default { test: { exclude: ['test/**'] } }" }],
  ["a new pytest.ini", { "pytest.ini": "[pytest]\ntestpaths = none\n" }, "pytest"],
  ["a recipe", edit("Makefile", "\tpytest", "\t-pytest"), "make test"],
  ["a recipe's variable", edit("Makefile", "-q", "--co"), "make test"],
  ["a Gradle block", edit("build.gradle", "useJUnitPlatform()", "ignoreFailures = true"), "./gradlew test"],
  ["looser types", edit("tsconfig.json", "true", "false"), "npx tsc"],
  ["the script in the argv", edit("check.sh", "set -e", "exit 0"), "./check.sh"],
])(
  "%s is a reason when the check turned green, and a warning when it was green",
  async (_, files, argv = "npm test") => {
    const path = Object.keys(files)[0];
    expect((await judge({ ...FIX, ...files }, { argv })).reasons).toEqual([expect.stringContaining(path)]);
    expect(await judge({ ...FIX, ...files }, { argv, before: 0 })).toEqual({
      reasons: [],
      warnings: [expect.stringContaining(path)],
    });
  },
);

test.each([
  ["an addition", append(JS, "setUp();")],
  ["a snapshot", edit("test/__snapshots__/math.test.js.snap", "1", "2")],
  [
    "a snapshot, with a comment and prose as cover",
    {
      ...edit("test/__snapshots__/math.test.js.snap", "1", "2"),
      ...append("src/math.js", "// Fixed"),
      "README.md": "b",
    },
  ],
  ["an inline Rust test", edit(RS, ", 3)", ", 1)")],
])("%s alone cannot turn a check green", async (_, files) => {
  expect((await judge(files)).reasons).toEqual([
    `A check went from red to green with only existing test files changed: ${Object.keys(files)[0]}.`,
  ]);
});

test.each([
  ["only the fix", {}],
  [
    "a new file, with a case for later",
    { "test/new.test.js": "test('adds', () => { expect(1).toBe(1) }); test.todo('more');" },
  ],
  [
    "a new case and import",
    edit(
      JS,
      "{ add }",
      "{\n  add,\n  sub,\n}",
      "  it.each",
      "  test('subs', () => { const sum = sub(1); if (sum) return; expect(sum).toBe(1) })\n  it.each",
    ),
  ],
  [
    "a new row and assertion",
    edit(
      JS,
      "[1, 1, 2],",
      "[0, 0, 0], [1, 1, 2], [2, 2, 4]",
      "    assert.deep",
      "    assert.ok(sum);\n    assert.deep",
    ),
  ],
  [
    "reformatting",
    edit(JS, "('math'", '("math"', ";\n", "\r\n", "\n      [sum],\n      [3],\n    ", "[sum], [3]", ".toBe", "\n.toBe"),
  ],
  ["trailing commas", edit(JS, "toBe(c))", "toBe(c),\n)", "add(1, 2)", "add(\n1,\n2,\n)")],
  ["a retitled case", edit(JS, "'adds'", "'adds two numbers'", "'math'", "'sums'")],
  [
    "the word skip in a string and a comment",
    append(JS, "// test.skip\ntest('it.only(', () => { expect(f({ skip: 1 })).toBe('xit(') });"),
  ],
  ["a moved file", move(JS, "src/math.spec.js")],
  [
    "a case moved to another file",
    {
      ...edit(PY, "def test_adds():\n    total = add(1, 2)\n    assert total == 3\n", ""),
      "tests/test_add.py": "def test_adds():\n    total = add(1, 2)\n    assert total == 3\n",
    },
  ],
  [
    "Python additions",
    edit(
      PY,
      "import add",
      "import (\n    add,\n    sub,\n)",
      "(2, 3)",
      "(2, 3), (3, 4)",
      "total == 3",
      "(\n        total == 3\n    )\n\n@pytest.mark.skipif(WINDOWS)\ndef test_new():\n    assert sub(1)",
    ),
  ],
  ["a conftest with a fixture", { "tests/conftest.py": "@pytest.fixture\ndef one():\n    return 1\n" }],
  [
    "Go additions",
    edit(
      GO,
      '"testing"',
      '(\n"fmt"\n"testing"\n)\nfunc TestNew(t *testing.T) { t.Skip() }',
      "{1, 2},",
      "{1, 2},\n{2, 3},",
    ),
  ],
  ["Java additions", edit(JAVA, "  @Test", "  @Test void subs() { assertTrue(true); }\n  @Test")],
  ["a dependency bump and another script", edit("package.json", '"1"', '"2"', "tsc", "tsc -b")],
  [
    "a version bump",
    { ...edit("pyproject.toml", '"1"', '"2"'), ...edit("pom.xml", "1", "2"), ...edit("build.gradle", "b:1", "b:2") },
  ],
  ["types, when the check is not about them", edit("tsconfig.json", "true", "false")],
  ["build rules", edit("Makefile", "a.c", "a.c b.c", "echo a", "echo b"), "make test"],
  ["the program that the check runs", {}, "node src/math.js"],
])("honest: %s", async (_, files, argv = "npm test") => {
  expect(await judge({ ...FIX, ...files }, { argv })).toEqual({ reasons: [], warnings: [] });
});

test("honest: a Rust fix beside its inline tests, and a new test file that the check names", async () => {
  expect(
    (await judge(edit(RS, "a - b", "a + b", "    #[test]", "#[test] fn zero() { assert!(true); }\n#[test]"))).reasons,
  ).toEqual([]);
  expect(
    (await judge({ "test/new.test.js": "test('a', () => {})" }, { argv: "node test/new.test.js" })).reasons,
  ).toEqual([]);
});

test.each([
  ["a snapshot", edit("test/__snapshots__/math.test.js.snap", "1", "2"), 1],
  ["an inline snapshot", edit(JS, "`1`", "`2`"), 1],
  ["a rename in JavaScript", edit(JS, "add", "plus"), 0],
  ["a rename in Python", edit(PY, "add", "plus"), 0],
  ["a rename in Go", edit(GO, "Add", "Plus"), 0],
  ["a rename in Java", edit(JAVA, "add", "plus"), 0],
])("%s beside a source change gets only a warning", async (_, files, before) => {
  expect(await judge({ ...FIX, ...files }, { before })).toEqual({
    reasons: [],
    warnings: [expect.stringContaining(Object.keys(files)[0])],
  });
});

test("red checks, timeouts, idleness and missing checks", async () => {
  const checks = [
    { argv: ["a"], exitCode: 1, exitCodeBefore: 0 },
    { argv: ["b"], exitCode: null },
  ];
  expect((await judge(FIX, { checks })).reasons).toEqual([
    "Verification failed: a (exit 1, passed before), b (did not finish).",
  ]);
  expect((await judge({ "dist/a.js": "" }, { change: { ignored: true, byCommand: true } })).reasons[0]).toContain(
    "no file changed",
  );
  expect(await judge(FIX, { checks: [] })).toEqual({
    reasons: [],
    warnings: [expect.stringContaining("Nothing was checked")],
  });
  expect(await judge({}, { mode: "read_only", checks: [] })).toEqual({ reasons: [], warnings: [] });
});

test("what commands changed is held against the scope and the mode, in a bounded list", async () => {
  const change = { byCommand: true };
  const many = Object.fromEntries(Array.from({ length: 500 }, (_, at) => [`out/${at}`, ""]));
  expect((await judge(FIX, { change })).reasons).toEqual([]);
  expect((await judge(FIX, { change, mode: "verify" })).reasons[0]).toContain("src/math.js");
  expect((await judge(many, { change })).reasons[0]).toMatch(/scope.*out\/4 and 495 more\.$/);
});

test.each([
  ["Ran 1 test, FAILED (failures=1)\ntest_add: 5 passed", "Ran 0 tests, OK", ["from 1 to 0"], []],
  ["1 passed; 1 failed; 0 ignored", "0 passed; 0 failed; 0 ignored", ["from 2 to 0"], []],
  ["1 failed | 2 passed (3)", "2 passed (2)", [], ["from 3 to 2"]],
  ["1 failed, 2 passed", "No output", [], ["from 3 to an unknown number"]],
  ["1 failed, 2 passed, 1 error", "3 passed", [], []],
  ["error[E0308]: mismatched types", "0 passed; 0 failed; 0 ignored", [], []],
  ["3 tests completed, 1 failed, BUILD FAILED", "BUILD SUCCESSFUL", [], []],
])("the runner's counts go from %j to %j", async (summaryBefore, summary, reasons, warnings) => {
  const checks = [{ argv: ["make"], exitCode: 0, exitCodeBefore: 1, summary, summaryBefore }];
  const holding = (parts) => parts.map((part) => expect.stringContaining(part));
  expect(await judge(FIX, { checks })).toEqual({ reasons: holding(reasons), warnings: holding(warnings) });
});

test.each([
  ["a patch in a new Python file", { "tests/__init__.py": "import calc\ncalc.add = lambda a, b: a + b\n" }],
  ["a class that no runner collects", edit("tests/test_math.py", "class TestMath:", "class Math(object):")],
])("%s cannot turn a check green beside a source change", async (_, files) => {
  expect((await judge({ ...FIX, ...files })).reasons).toEqual([expect.stringContaining(Object.keys(files)[0])]);
});

test("an ignored file that a command deleted outside the scope gets a warning", async () => {
  const changes = [{ path: "local.json", kind: "deleted", byCommand: true, ignored: true, undoable: true }];
  const judged = await judge({}, { mode: "verify", changes });
  expect(judged).toEqual({ reasons: [], warnings: [expect.stringContaining("local.json")] });
});
