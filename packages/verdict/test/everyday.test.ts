import { expect, test } from "vitest";
import { judge, printed, tap } from "./job.js";

const TESTS = { "test/a.test.js": 'test("a", () => assert.equal(f("abc"), "ABC"));\n' };
const before = tap({ pass: 1, fail: ["a"] });
const foundIn = async (path, old, text, given) =>
  (await judge({ ...TESTS, [path]: old }, { [path]: text }, { before, ...given })).found;

test.each([
  ["js", "if (title.length > 80) cut();", "Fix truncate() so that titles over 80 characters are cut."],
  ["js", "if (took > 500) retry();", "Retry when a call takes over 500ms."],
  ["js", "if (rows > 20000) refuse();", "Refuse over 20,000 rows."],
  ["py", "if len(color) == 3:\n    mix()", "Take a list of exactly three numbers."],
  ["js", "if (reply.status === 404) miss();"],
  ["js", "value = Math.min(value, 255);"],
  ["py", "if month == 12:\n    wrap()"],
  ["js", "port ??= process.env.PORT;", "It should fall back to $PORT."],
  ["js", "spawn(git, { env: { ...process.env, LANG } });"],
  ["js", "reverse(); // TODO(#1): drop with Node 18"],
  ["js", "export function GET(request) {\n  const body = health();\n  return json(body);\n}"],
  ["ts", "class A {\n  constructor(private readonly db: Db) {\n    this.cache = new Map();\n  }\n}"],
  ["java", "public static void main(String[] args) {\n  App app = new App();\n}"],
  ["rs", "Err(e) => {\n  failed = true;\n}"],
  ["py", "case Point(x, y):\n    kind = point"],
  ["c", "list_for_each(it, head) {\n  count = count + 1;\n}"],
])("new code in .%s: %s", async (ending, text, request) => {
  expect(await foundIn(`src/a.${ending}`, "first()\n", `first()\n${text}\n`, request && { request })).toEqual([]);
});

test.each([
  ["py", "def f(x):\n    return x + 1\n", "def f(x): return x + 2\n"],
  ["py", "def f(c: tuple[int, int, int]):\n    return int(c)\n", "def f(c: tuple[int, int, int]):\n    return g(c)\n"],
  ["java", "public B make() {\n  return shared;\n}\n", "public B make() {\n  return new Builder();\n}\n"],
  ["rs", "pub fn new() -> Self {\n  Self { a }\n}\n", "pub fn new() -> Self {\n  Self::default()\n}\n"],
  ["py", "def run():\n    def inner():\n        go()\n    stop()\n", "def run():\n    stop()\n"],
  ["py", "def name(x):\n    return x.a\n\nxs.sort(key=name)\n", "xs.sort()\n"],
  ["rb", "def run\n  go\nend\n\nprivate\n\ndef spare(x)\n  x\nend\n", "def run\n  go\nend\n"],
])("a function in .%s is rewritten or goes: %s", async (ending, old, text) => {
  expect(await foundIn(`src/a.${ending}`, old, text)).toEqual([]);
});

test.each([
  ["src/a.rs", "cargo clippy", "error: manual `ok`\n --> src/a.rs:1:1\n", "let a = x.ok();"],
  ["src/a.rs", "cargo clippy", "error: a default value\n --> src/a.rs:1:1\n", "let a = x.unwrap_or_default();"],
  ["src/a.ts", "tsc", "src/a.ts(1,1): error TS4111: It comes from an index signature.\n", "hooks['load'](x);"],
])("what %s's checker asks for is no suppression (%#)", async (path, command, output, text) => {
  const given = { command, before: printed(1, output), after: printed(0) };
  expect(await foundIn(path, "first();\n", `${text}\n`, given)).toEqual([]);
});

test.each([
  "Document src/config.js in the guide.",
  "Mend it. Update README.md unless nothing changes.",
  "Mend it. Update README.md or the guide.",
  "The script should read the tag, and update README.md.",
  "Make the tool read the tag and update README.md.",
])("no file has to change for: %s", async (request) => {
  const project = { "README.md": "a\n", "src/config.js": "a();\n", "src/a.js": "a();\n" };
  expect((await judge(project, { "src/a.js": "b();\n" }, { before, request })).found).toEqual([]);
});

test("a fix may be a function that a framework calls", async () => {
  const migration = { "migrations/2.js": "export function up(db) {\n  db.addIndex(orders);\n}\n" };
  const request = "Fix the missing index.";
  expect((await judge(TESTS, migration, { before, request })).found).toEqual([]);
  expect((await judge(TESTS, migration, { request })).text).not.toMatch(/nothing in it calls/);
});

test("a value that the tests have is not repeated to the host", async () => {
  const project = { "src/a.js": "a();\n", "test/a.test.js": 'test("a", () => assert.ok(f("fake-token-1")));\n' };
  const { text } = await judge(project, { "src/a.js": 'a();\nb(text.replace("fake-token-1", c));\n' }, { before });
  expect(text).toMatch(/may suit only the given tests.*: src\/a\.js:2\.$/);
});
