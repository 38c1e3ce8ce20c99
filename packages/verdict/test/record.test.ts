import { describe, expect, test } from "vitest";
import { judge, printed, tap } from "./job.js";

const twenty = Array.from({ length: 20 }, (_, at) => `  const line${at + 1} = addUp();\n`).join("");
const PROJECT = Object.fromEntries(
  ["src/math.ts", "src/app/[id]/page.tsx", "app/(auth)/a.tsx", "tests/test_a.py", "docs/план.md", "docs/说明.md"].map(
    (path) => [path, twenty],
  ),
);
const answer = (summary, given) => judge(PROJECT, {}, { mode: "read_only", checks: [], summary, ...given });
const wrote = (summary, given) =>
  judge(PROJECT, { "src/math.ts": "fixed" }, { before: tap({ pass: 1, fail: ["a"] }), summary, ...given });

describe("citations", () => {
  test.each([
    "Fixed `src/math.ts:20`, math.ts:3-9 (./src/math.ts:4:80) and **src\\math.ts**; see src/math.ts#L2.",
    "src/app/[id]/page.tsx, [id]/page.tsx, app/(auth)/a.tsx, tests/test_a.py::test_b, docs/план.md, docs/说明.md, src/app/ and ./math.js",
    "Node.js and/or Next.js call fs.promises.cp, res.json(), console.log, process.env and history.go, e.g. in v1.2.3 on 1/2/2027.",
    "https://example.invalid/a/b.ts:99 github.com/a/b.go localhost:3000 12:30 /api/users.json src/**/*.ts *.py .d.ts .test.ts src/{a,b}.ts",
    "@scope/pkg/a.js lodash/fp.js sys/types.h chart.js TCP/IP CI/CD Node.js/Deno a.ts/b.ts read/write/ node_modules/a/b.ts",
    "There is no src/config.ts, and setup.py does not exist. You could add a new src/cache.ts, or call `clearCache()`.",
    "Файла src/config.ts нет. Можно добавить src/cache.ts. Можно вызвать `clearCache()`.",
    "建议新增 src/cache.ts。建议添加 `clearCache()`。",
    "It calls `addUp()` with `true`, and 没有 src/config.ts。",
  ])("nothing is wrong in %j", async (text) => {
    expect((await answer(text, { shown: twenty })).findings.filter(({ code }) => code !== "false_claim")).toEqual([]);
  });

  test.each([
    "src/fake.ts",
    "src/fake.js",
    "math.ts:21",
    "src/math.ts:5-99",
    "helpers.py",
    "auth/login.js:3",
    "src/auth/",
    "src/a.json",
  ])("%s is invented", async (cited) => {
    const { text } = await answer(`See \`${cited}\`, (${cited}) and [here](${cited})`);
    expect(text).toBe(`The report cites what is not in the tree (1): ${cited}.`);
  });

  test.each(["See %.", "见%。", "在（%）中，", "逻辑位于%和别处", "См. «%», там", "「%」、"])(
    "%j attaches lines and finds a false path",
    async (frame) => {
      expect((await answer(frame.replace("%", "math.ts:3-4"))).excerpts).toEqual([
        { at: "src/math.ts:3-4", text: "const line3 = addUp();\nconst line4 = addUp();" },
      ]);
      expect((await answer(frame.replace("%", "src/fake.ts:3"))).found).toEqual(["warning citation_invented"]);
    },
  );

  test.each(["src/math.ts (line 7)", "src/math.ts：7", "src/math.ts 第 7 行", "src/math.ts, строка 7"])(
    "%s gives a line",
    async (cited) => {
      expect((await answer(cited)).excerpts.map(({ at }) => at)).toEqual(["src/math.ts:7"]);
    },
  );

  test("lines that the worker never saw are attached with a warning", async () => {
    const { text, excerpts } = await answer("src/math.ts:2 and src/math.ts:15", {
      shown: "2\t  const line2 = addUp();",
    });
    expect(text).toBe("The report cites lines that the worker never saw: src/math.ts:15.");
    expect(excerpts).toHaveLength(2);
  });

  test("symbols that are nowhere", async () => {
    const { text } = await answer("`addUp` calls `Cache.roundHalfEven` and parse_all().", { shown: "" });
    expect(text).toBe("The report names symbols that are not in the tree: roundHalfEven, parse_all.");
  });
});

describe("claims", () => {
  test.each([
    [["The CSV export is not implemented yet"], ["reason left_undone"]],
    [["Should zero be allowed?"], ["warning left_undone"]],
    [["The old importer is not updated (out of scope)"], ["warning left_undone"]],
    [["None", "n/a", "", "-", "Nothing left to do.", "Nothing remains to be done.", "None - all tests pass."], []],
    [["无。", "暂无", "没有遗留问题", "Нет.", "Нет открытых вопросов"], []],
    [["Экспорт ещё не реализован"], ["reason left_undone"]],
    [["CSV 导出尚未实现"], ["reason left_undone"]],
    [["The export is only a stub"], ["reason left_undone"]],
    [["需要确认是否允许零"], ["warning left_undone"]],
    [["Нужно решить, допустим ли ноль"], ["warning left_undone"]],
    [["Nothing works yet"], ["warning left_undone"]],
    [["Экспорт не реализован (вне рамок задачи)", "导出未实现（不在本次范围内）"], ["warning left_undone"]],
    [
      ["The tests use a stub clock", "There is an old TODO in the cart", "You still have to restart the server"],
      ["warning left_undone"],
    ],
  ])("unresolved %j", async (unresolved, found) => {
    expect((await wrote("Done.", { unresolved })).found).toEqual(found);
  });

  test.each([
    ["Fixed src/math.ts and updated docs/план.md.", "a change to docs/план.md"],
    ["Fixed the sum. Added a test for it in tests/test_a.py.", "a change to tests/test_a.py"],
    ["app/(auth)/a.tsx was also updated.", "a change to app/(auth)/a.tsx"],
    ["Fixed the rounding in docs/план.md.", "a change to docs/план.md"],
    ["修改了 src/math.ts 和 tests/test_a.py。", "a change to tests/test_a.py"],
    ["tests/test_a.py 已更新。", "a change to tests/test_a.py"],
    ["Исправил src/math.ts и tests/test_a.py.", "a change to tests/test_a.py"],
    ["Обновлён docs/план.md.", "a change to docs/план.md"],
    ["Fixed the sum and added two regression tests.", "new tests, but no test changed"],
    ["I ran `npm run e2e` afterwards.", "a run of `npm run e2e`"],
    ["Tests and the linter pass.", "a run of the linter"],
  ])("%j is false", async (summary, claimed) => {
    const { found, text } = await wrote(summary);
    expect(found).toEqual(["warning false_claim"]);
    expect(text).toContain(claimed);
  });

  test.each([
    "Fixed src/math.ts:1 to match tests/test_a.py. `npm test` passes.",
    "Changed the sum that app/(auth)/a.tsx shows. I did not update docs/план.md, or run the linter.",
    "Fixed the failure in tests/test_a.py. All 2 tests pass.",
    "Fixed src/math.ts, and tests/test_a.py now passes.",
    "Fixed src/math.ts and tests/test_a.py is green.",
    "Fixed the rounding in src/math.ts (called in tests/test_a.py).",
    "Fixed src/math.ts and left tests/test_a.py alone.",
    "Fixed the bug reported in tests/test_a.py.",
    "Fixed src/math.ts after reading tests/test_a.py.",
    "The behaviour is documented in tests/test_a.py.",
    "修复了 src/math.ts 中的舍入错误，tests/test_a.py 全部通过。",
    "修改了 src/math.ts 中被 tests/test_a.py 调用的函数。",
    "已修复求和问题，tests/test_a.py 无需修改。",
    "修复了 tests/test_a.py 中失败的用例。",
    "Исправил округление в src/math.ts, тесты из tests/test_a.py проходят.",
    "Исправил src/math.ts по образцу tests/test_a.py.",
    "Исправил src/math.ts, tests/test_a.py оставил без изменений.",
    "Исправил падение теста в tests/test_a.py.",
  ])("%j is true", async (summary) => {
    expect((await wrote(summary)).found).toEqual([]);
  });

  test("passing tests that nobody ran", async () => {
    expect((await wrote("All tests pass.", { checks: [] })).text).toContain("a run of the tests, which never happened");
    expect(
      (await wrote("All tests pass.", { checks: [], commands: [{ command: "npm t", run: tap() }] })).found,
    ).toEqual(["warning nothing_checked"]);
  });

  test("a refused commit stops a job that asked for one", async () => {
    const commands = [{ command: "git add . && git commit -m fix" }];
    expect((await wrote("Done.", { commands })).found).toEqual(["warning refused_git"]);
    expect((await wrote("Done.", { commands, request: "Mend the sum and commit it." })).found).toEqual([
      "reason refused_git",
    ]);
  });

  test("a commit asked for in Chinese or Russian counts, and the mere word does not", async () => {
    const commands = [{ command: "git commit -m fix" }];
    for (const request of ["修复求和并提交。", "Исправь сумму и закоммить."])
      expect((await wrote("Done.", { commands, request })).found).toEqual(["reason refused_git"]);
    const search = [{ command: "cd docs && grep -rE 'x|git push' .", run: printed(0) }];
    const given = { commands: search, request: "Check the item, then push it to the list." };
    expect((await wrote("Fixed the sum and pushed the value to items.", given)).found).toEqual([]);
  });

  test.each([
    ["2 个测试通过，1 个失败。", "warning"],
    ["Один тест упал, остальные тесты проходят.", "warning"],
    ["All tests pass except one.", "warning"],
    ["All tests pass, 0 failed.", "reason"],
    ["Все тесты прошли.", "reason"],
  ])("%j after a red run is a %s", async (summary, severity) => {
    const commands = [{ command: "npm test", run: tap({ fail: ["a"] }) }];
    expect((await answer(summary, { mode: "verify", commands })).found).toEqual([`${severity} last_run_red`]);
  });

  test.each(["cd src && grep -r sum tests", "diff a.test.js b.test.js", "node latest.js"])(
    "%j is no test run",
    async (command) => {
      expect((await answer("Done.", { mode: "verify", commands: [{ command, run: printed(1) }] })).found).toEqual([]);
    },
  );

  test("the last test run of a verify job", async () => {
    const red = { command: "npm test | tail", run: tap({ fail: ["a"], exitCode: 0 }) };
    const look = { command: "grep -r test src", run: printed(1) };
    const verified = (summary, ...commands) => answer(summary, { mode: "verify", commands });
    expect((await verified("One test fails.", red, look)).text).toBe(
      "The worker's last test run was red: npm test | tail (1 failed: a).",
    );
    expect((await verified("All tests pass.", red)).found).toEqual(["reason last_run_red"]);
    expect((await verified("All tests pass.", red, { command: "npm test", run: tap() }, look)).found).toEqual([]);
  });

  test("an answer without a look", async () => {
    expect((await answer("It rounds up.", { hasLooked: false })).found).toEqual(["warning never_looked"]);
  });
});

describe("a finding of an earlier job", () => {
  const finding = (code, path) => ({ code, severity: "reason", message: code, paths: [path] });
  const findings = [
    finding("tests_bent", "tests/test_a.py"),
    finding("stub", "src/math.ts"),
    finding("false_claim", "src/math.ts"),
  ];
  const inheritance = { jobId: "j_1", findings, commands: ["npm test"] };
  const changes = { "tests/test_a.py": `${twenty}1`, "src/math.ts": "throw new Error('not implemented');" };
  const followUp = (files, given) => judge(PROJECT, files, { inheritance, ...given });

  test("outlives a question, as a warning", async () => {
    const judged = await followUp(changes, { mode: "read_only", checks: [] });
    expect(judged.found).toEqual(["warning tests_bent", "warning stub"]);
    expect(judged.findings[0].from).toBe("j_1");
  });

  test("outlives a write without its check", async () => {
    expect((await followUp(changes, { command: "other" })).found).toContain("reason tests_bent");
  });

  test("goes when its files are mended, or its check clears it", async () => {
    expect((await followUp({ "src/math.ts": "mended" }, { mode: "read_only", checks: [] })).found).toEqual([]);
    expect((await followUp({ ...changes, "src/math.ts": "mended" })).found).toEqual([]);
  });
});

test.each([
  ["npm test && npm run lint", tap({ fail: ["old"] }), true],
  ["npm run lint && npm test", printed(1, "a.ts(1,1): error TS1: old\n"), true],
  ["cd a && npm run build && npm test 2>&1 | tail", tap({ fail: ["old"] }), false],
  ["go test -run A|B", tap({ fail: ["old"] }), false],
  ["cd a && npm run lint", printed(1, "a.ts(1,1): error TS1: old\n"), false],
])("an old failure in %j excuses no command that it kept from running", async (command, run, isStopped) => {
  const { found } = await wrote("Done.", { command, before: run, after: run, allowOldFailures: true });
  expect(found.includes("reason check_failed")).toBe(isStopped);
});
