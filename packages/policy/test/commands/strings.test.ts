// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the inputs are other languages' syntax
import { expect, test } from "vitest";
import { createPathPolicy, judgeCommand } from "../../src/index.js";

const judge = (command, more = {}) =>
  judgeCommand({ command, root: "/projects/ws", paths: createPathPolicy(), ...more });
const unsafe = { rules: { allow_unsafe_shell: true } };

test.each([
  ["npm test 2>&1", ["npm", "test"], "."],
  ["cd src && cd 'a b' && npm test 2>&1\n", ["npm", "test"], "src/a b"],
  ["cd /projects/ws/src && make", ["make"], "src"],
  ['go test -run "^TestA$|^B$" ./...', ["go", "test", "-run", "^TestA$|^B$", "./..."], "."],
  ["node a.js '$HOME `x` ${ && |' \\$A ''", ["node", "a.js", "$HOME `x` ${ && |", "$A", ""], "."],
  ["node --test test/*.js # it's quick", ["node", "--test", "test/*.js"], "."],
  ["mvn -Dtest=A#b \\\n test", ["mvn", "-Dtest=A#b", "test"], "."],
  ['node a.js "x\ny"', ["node", "a.js", "x\ny"], "."],
])("splits %j", (command, argv, workdir) => {
  expect(judge(command)).toMatchObject({ ok: true, argv, workdir });
});

test.each([
  "npm test && npm run lint",
  "npm test | tail -5",
  "npm test > out.txt",
  "npm test; true",
  "npm test\nnpm run lint",
  "npm test &",
  "CI=1 npm test",
  "node $FILE",
  'node "a/${FILE}"',
  "node `pwd`/a.js",
  'node "$(pwd)/a.js"',
  "node ${",
])("%j needs allow_unsafe_shell", (command) => {
  expect(judge(command)).toMatchObject({ ok: false, code: "shell_syntax" });
  expect(judge(command, unsafe)).toMatchObject({ ok: true, argv: ["sh", "-c", command] });
});

test.each([
  "true && curl x",
  "A=1 npm install",
  "echo a\ngit push",
  "git log -p | cat",
  "(git show HEAD:.env)",
  "if true; then sudo x; fi",
])("even a shell does not run %j", (command) => expect(judge(command, unsafe).ok).toBe(false));

test("shell syntax in an array is text", () => {
  const argv = ["node", "a.js", "&&", "$(x)", ">"];
  expect(judge(argv, unsafe)).toMatchObject({ ok: true, argv });
});

test.each([[""], [[]], [[""]], ["node 'a"], ["node a\0"], [["node", "a".repeat(200_000)]], [Array(3000).fill("node")]])(
  "refuses malformed command %#",
  (command) => expect(judge(command).code).toBe("invalid_command"),
);
