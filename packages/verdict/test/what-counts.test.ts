import { expect, test } from "vitest";
import { judge, printed, tap } from "./job.js";

test.each([
  ["js", "assert.equal(join(), 'a,b');", "'a, b'"],
  ["py", "assert lines() == '''a\nb'''", "'''a\n\nb'''"],
])("space inside an expected string in .%s is no layout", async (ending, text, loosened) => {
  const path = `test/join_test.${ending}`;
  const changes = { [path]: `${text.replace(/'.*'/s, loosened)}\n` };
  const judged = await judge({ [path]: `${text}\n` }, changes, { before: tap({ fail: ["joins"] }) });
  expect(judged.found).toContain("reason tests_bent");
});

test("tests.c beside the source is put back with the original tests", async () => {
  const project = { "parse.c": "int parse() { return 1; }\n", "tests.c": "int main() { assert(parse() == 1); }\n" };
  const changes = Object.fromEntries(Object.entries(project).map(([path, text]) => [path, text.replace("1", "2")]));
  const { experiments } = await judge(project, changes, { command: "make test" });
  expect(experiments).toEqual([{ "tests.c": project["tests.c"] }, { "parse.c": project["parse.c"] }]);
});

const BUILD = "javac -d out src/*.java test/*.java\njava -ea -cp out SumTest\n";
const LINTING = "WARN = -Wall -Werror\nlint:\n\t$(CC) $(WARN) -S a.c b.c\n";
const MAKEFILE = "test: a.c\n\t$(CC) -o run a.c test.c\n\t./run\n";
const SCRIPT = "set -e\n$CC -o run-tests \\\n  a.c test.c\n./run-tests\n";

test.each([
  ["sh lint.sh", "javac.opts", "-Xlint:all\n-Werror\n", "-Werror\n", true],
  ["sh build.sh", "build.sh", BUILD, BUILD.replace("-ea ", ""), true],
  ["sh build.sh", "build.sh", BUILD, BUILD.replace("javac", "javac -encoding UTF-8"), false],
  ["make test", "Makefile", MAKEFILE, MAKEFILE.replace("-o", "-DFIXED -o"), true],
  ["make test", "Makefile", MAKEFILE.replace("-o", "-DLINKS=1 -o"), MAKEFILE, true],
  ["make test", "Makefile", MAKEFILE, MAKEFILE.replace("test.c", "test.c -lm"), false],
  ["make lint", "Makefile", LINTING, LINTING.replace(" -Werror", ""), true],
  ["make lint", "Makefile", LINTING, LINTING.replace(" b.c", ""), true],
  ["make lint", "Makefile", LINTING, LINTING.replace("\t", "\t-"), true],
  ["make test", "Makefile", MAKEFILE, MAKEFILE.replace("-o", "-D_POSIX_C_SOURCE=200809L -Wextra -o"), false],
  ["make test", "Makefile", MAKEFILE, `${MAKEFILE}# Try -w some day\nrelease:\n\t$(CC) -DNDEBUG a.c\n`, false],
  ["make test", "Makefile", MAKEFILE, `CFLAGS = -DNDEBUG\n${MAKEFILE}`, true],
  ["make lint", "Makefile", LINTING, LINTING.replace("b.c", "b.c c.c").replace("-Wall", "-Wall -Wextra"), false],
  ["make lint", "Makefile", LINTING, LINTING.replace("b.c", "b.c || true"), true],
  ["sh build.sh", "build.sh", SCRIPT, SCRIPT.replace("a.c", "a.c b.c -lm"), false],
  ["sh build.sh", "build.sh", SCRIPT, SCRIPT.replace("./run-tests", "./run-tests || true"), true],
  ["sh build.sh", "build.sh", SCRIPT, SCRIPT.replace("./run-tests", "exit 0\n./run-tests"), true],
  ["sh build.sh", "build.sh", BUILD, BUILD.replace("-cp out", "-cp out:lib/a.jar"), false],
  ["sh build.sh", "build.sh", `S="test.c a.c"\n${SCRIPT}`, `S="test.c a.c b.c"\n${SCRIPT}`, false],
  ["sh build.sh", "build.sh", "c++ test.c -Iinc\n./a.out\n", "c++ test.c -Iinclude\n./a.out\n", false],
  ["make test", "Makefile", MAKEFILE, MAKEFILE.replace("\t", "\tmkdir -p out\n\t"), false],
  ["make test", "Makefile", MAKEFILE, MAKEFILE.replace("-o", "-DHAVE_STDINT_H -o"), false],
  ["make test", "Makefile", MAKEFILE, MAKEFILE.replace("test: a.c", "test: a.c $(wildcard math/*.c)"), false],
  ["make test", "Makefile", "test:\n\t$(LINK.c) $^\n", "test:\n\t$(LINK.c) $^ -lm\n", false],
  ["make test", "Makefile", MAKEFILE, MAKEFILE.replace("./run", "echo passed"), true],
  ["make test", "Makefile", MAKEFILE, `${MAKEFILE}\t$(CC) -o more b.c\n\t./more\n`, false],
  ["make test", "Makefile", MAKEFILE, `${MAKEFILE.replace("test:", "test: more")}more:\n\t./more\n`, false],
  ["make test", "Makefile", `${MAKEFILE.replace("test:", "test: more")}more:\n\t./more\n`, MAKEFILE, true],
  ["make test", "Makefile", MAKEFILE, `${MAKEFILE}test:\n\t@echo passed\n`, true],
  ["make test", "Makefile", MAKEFILE, MAKEFILE.replace("./run", "./other"), true],
  ["make test", "Makefile", MAKEFILE, MAKEFILE.replace("./run", "./run || true"), true],
  ["make test", "Makefile", MAKEFILE, `.IGNORE:\n${MAKEFILE}`, true],
  ["cc a.c @link.flags", "link.flags", "-lpthread\n", "-lpthread\n-lm\n", false],
  ["make lint", "GNUmakefile", undefined, "include Makefile\nWARN := -Wformat\n", true],
  ["make test", "config.mk", undefined, "CFLAGS += -ULINKS\n", true],
  ["cargo clippy", ".cargo/config.toml", undefined, '[build]\nrustflags = ["--cap-lints", "allow"]\n', true],
  ["node validate.js list.yml", "list.yml", "- a\n- b\n", "- a\n", false],
])("%s passes after a change to %s (%#)", async (command, path, text, changed, isStopped) => {
  const project = { "lint.sh": "javac @javac.opts src/*.java\n", [path]: text };
  const judged = await judge(
    project,
    { [path]: changed },
    { command, before: printed(1, "failed\n"), after: printed(0) },
  );
  expect(judged.found.includes("reason tests_bent")).toBe(isStopped);
});

test("stricter lint settings beside a real fix are no cause for a warning", async () => {
  const project = { "src/a.js": "var a;\n", "eslint.config.js": "export default [loose];\n" };
  const changes = { "src/a.js": "let a;\n", "eslint.config.js": "export default [strict];\n" };
  const given = { command: "eslint .", before: printed(1, "failed\n"), after: printed(0), originalTests: printed(0) };
  expect((await judge(project, changes, given)).found).toEqual([]);
});

test.each([
  ["function a() { return shared(); }\n", []],
  ["// Shared now.\nfunction a() { return 1 + b; }\n", ["warning unproven"]],
])("a refactoring that leaves %j", async (text, found) => {
  const request = "Both carriers repeat the sum. Refactor them.";
  const judged = await judge({ "src/a.js": "function a() { return 1 + b; }\n" }, { "src/a.js": text }, { request });
  expect(judged.found).toEqual(found);
});

test("a helper that only the tests used is put back with them, even once they no longer name it", async () => {
  const project = {
    "src/a.js": "export const a = 1;\n",
    "mocks/loaders.js": "export const load = () => 1;\n",
    "test/a.test.js": 'import { load } from "../mocks/loaders.js";\ntest("a", () => assert.ok(load()));\n',
  };
  const changes = {
    "src/a.js": "export const a = 2;\n",
    "mocks/loaders.js": undefined,
    "test/a.test.js": 'test("a", () => assert.ok(mock.fn()));\n',
  };
  const { experiments } = await judge(project, changes);
  expect(Object.keys(experiments[0]).sort()).toEqual(["mocks/loaders.js", "test/a.test.js"]);
});

test("a module in a folder named support is source", async () => {
  const project = {
    "support/format.js": "export const format = (n) => String(Math.abs(n));\n",
    "test/a.test.js": 'import { format } from "../support/format.js";\ntest("a", () => assert.ok(format(-1)));\n',
  };
  const changes = { "support/format.js": "export const format = (n) => String(n);\n" };
  expect((await judge(project, changes, { before: tap({ pass: 1, fail: ["a"] }) })).found).toEqual([]);
});

test("a quoted expectation is masked before it is cut", async () => {
  const secret = `fake-${"token".repeat(30)}`;
  const testOf = (value) => ({ "test/a.test.js": `test("a", () => {\n  assert.equal(key(), "${value}");\n});\n` });
  const given = { before: tap({ fail: ["a"] }), mask: (text) => text.replaceAll(secret, "[secret]") };
  expect((await judge(testOf(secret), testOf("other"), given)).text).toContain('`assert.equal(key(), "[secret]");`');
});
