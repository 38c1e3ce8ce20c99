import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { createPathPolicy, judgeCheck } from "../../src/index.js";

const judge = (command, more = {}) =>
  judgeCheck({ command, root: "/projects/ws", paths: createPathPolicy(), shell: "bash", ...more });

function passes(command, more) {
  const verdict = judge(command, more);
  expect(verdict).toEqual(expect.objectContaining({ ok: true }));
  return spawnSync(verdict.argv[0], verdict.argv.slice(1), { cwd: tmpdir(), stdio: "ignore" }).status === 0;
}

test.each([
  "TEST | tail -5",
  "TEST 2>&1 | tee /dev/null | cat",
  "TEST; echo done",
  "TEST\necho done # note",
  "TEST && echo next; echo done",
  "true && TEST && true\ntrue",
  "for a in 1 2; do TEST && true; done; true",
  "if true; then TEST && true; fi; true",
  "(TEST; true) | cat",
  "[ -f absent ] && echo found; TEST",
  "rm absent || true; TEST && cd .",
  "TEST <<E && true\ntext\nE\ntrue",
  "out=$(TEST | cat); echo $out",
  "sh -c 'TEST | cat'",
  "bash <<E\nTEST | cat\nE",
  "timeout 60 bash -c 'TEST; true'",
  "TEST & wait $!",
  "sleep 60 & TEST; kill $!",
  "cd . && for a in 1 2; do TEST; true; done",
  "cd . && { TEST; true; }",
  "(TEST; true) && echo ok",
  "(TEST; true) || exit 1",
  "true && { cat <<E\ntext\nE\nTEST # note\ntrue\n}",
  "f() { TEST; true; }; f && true",
  "f() { TEST && true; true; }; f",
  "case a in a) TEST && true;; esac; true",
  "{ TEST && true; true; } >/dev/null",
  "{ TEST && true; true; } | cat",
  "for ((a = 0; a < 1; a++)); do TEST && true; done; true",
  "[ -d . ] && TEST && true; true",
  "command TEST && true; true",
  "[ -f absent ] && { echo found; exit 1; }; TEST",
  "cd . && for a in 1 2; do [ $a = 1 ] && continue; TEST; done",
  "{ false; true; } || true; cd .; TEST",
  "eval 'TEST && true; true'",
  "eval 'TEST | cat'",
  "eval 'true && false' || true; cd .; TEST",
  "a=$(b=$(TEST; echo); echo)",
  "a=$(TEST && true; echo) && true",
  "cd . && eval 'TEST; true'",
  "out=$(TEST; echo done); echo $out",
  'cd . && out="$(TEST && echo a; echo b)"',
  "code=$(TEST; echo $?); [ $code = 0 ]",
  "out=$(false; true); TEST",
  "exec 2>&1; TEST; exit 0",
  "cd . && exec TEST",
  "(exec true); TEST",
  "[ -f absent ] && exit 0; TEST",
  "trap 'echo over; exit' EXIT; TEST",
  "trap 'code=$?; echo over; exit $code' EXIT; TEST",
  "trap 'exit $?' EXIT; TEST",
  "trap 'exit 0' USR1; TEST",
  [["true", "&&", "TEST"]],
  [["TEST", "&&", "true"]],
  [["bash", "-c", "TEST | tail"]],
])("the check %j is as red or green as its test", (shape) => {
  const withTest = (word) =>
    Array.isArray(shape) ? shape.flat().map((each) => each.replace("TEST", word)) : shape.replace("TEST", word);
  expect([passes(withTest("true")), passes(withTest("false"))]).toEqual([true, false]);
});

test("a negated command counts wherever it stands", () => {
  expect([passes("! false; true"), passes("! true; true")]).toEqual([true, false]);
});

test("a condition cannot skip the tests, nor stand for nothing", () => {
  expect([passes("test -f absent && sleep 0; echo done"), passes("[ -f absent ] && [ -d . ]; true")]).toEqual([
    false,
    false,
  ]);
});

test("a failing pipeline is never green in sh, nor with allow_unsafe_shell", () => {
  expect(passes("false | cat", { shell: "sh" })).toBe(false);
  const unsafe = { shell: undefined, rules: { allow_unsafe_shell: true } };
  expect([passes("true | cat", unsafe), passes("false | cat", unsafe)]).toEqual([true, false]);
});

test.each([
  "npm test || true",
  "npm test && echo ok || echo failed",
  "npm test &",
  "npm test & npm run lint & wait",
  "npm test & npm run lint",
  "npm test & npm run lint & wait $!",
  "npm test || echo failed; echo done",
  "cd a && (npm test || true)",
  "npm test || { echo failed; }",
  "npm test || echo failed && echo done",
  "if npm test; then echo ok; else echo failed; fi",
  "eval 'npm test || true'",
  "npm run lint; exit 0; npm test",
  "npm run lint && exit; npm test",
  "exec npm run lint && npm test",
  "{ cd a; exec npm run lint; }; npm test",
  "(exit 0; npm test)",
  "trap 'exit 0' EXIT; npm test",
  "trap 'rm -f a; exit $?' 0; npm test",
  "over() { rm -f a; exit 0; }; trap over ERR; npm test",
  "find . -name '*.js' -exec node --check {} \\;",
])("%j could not fail, and is refused", (command) => expect(judge(command).code).toBe("invalid_command"));

test.each(["||", "|", ";", "&", ">", "2>&1", "&& npm test"])("%j in an array is refused with the fix", (operator) => {
  expect(judge(["npm", "run", "build", operator, "npm", "test"]).message).toContain("one string");
});

test("without a shell, && in an array is refused with the fix", () => {
  const { message } = judge(["npm", "run", "build", "&&", "npm", "test"], { shell: undefined });
  expect(message).toContain("a check of its own");
});

test("a plain check starts without a shell, and find keeps its semicolon", () => {
  expect(judge("npm test").argv).toEqual(["npm", "test"]);
  const find = ["find", ".", "-exec", "grep", "-q", "a", "{}", ";", "-print"];
  expect(judge(find).argv).toEqual(find);
});

test("the script of cross-env-shell is judged", () => {
  expect(judge("cross-env-shell A=1 'npm test && npm publish'").code).toBe("subcommand_not_allowed");
  expect(judge("cross-env-shell A=1 'npm run build && npm test'").ok).toBe(true);
});

test("a closing semicolon is shell syntax under the strict rules", () => {
  expect(judge("npm test;", { shell: undefined }).code).toBe("shell_syntax");
  expect(judge("cat a;", { shell: undefined, rules: { allow_unsafe_shell: true } }).ok).toBe(true);
});
