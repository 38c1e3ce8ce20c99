import { expect, test } from "vitest";
import { CHECK, FIXED_SUM, SUM_PROJECT, SUM_TEST } from "../support/project.js";
import { serve } from "../support/stage.js";
import { edit, finish, fixSum, move, read, remove, run, write } from "../support/steps.js";

const TEST = "test/sum.test.js";
const GREEN = { "src/sum.js": FIXED_SUM };
const NPM = { verification: [["npm", "test"]] };
const writer = (path, text = "made") =>
  `import fs from "node:fs"; fs.mkdirSync("dist", { recursive: true }); fs.writeFileSync(${JSON.stringify(path)}, ${JSON.stringify(text)});`;
const touchSource = edit("src/sum.js", "export", "// Adds.\nexport");
const NEW_CASE = '\ntest("negatives", () => {\n  assert.equal(sum(-1, -1), -2);\n});\n';
const SNAPSHOT_TEST = `import assert from "node:assert"; import fs from "node:fs"; import { sum } from "../src/sum.js";
assert.equal(String(sum(4, 1)), fs.readFileSync("test/__snapshots__/sum.snap", "utf8").trim());`;

async function verdictOf(steps, { files = {}, ...request } = {}) {
  const { delegate } = await serve([...steps, finish()], { files: { ...SUM_PROJECT, ...files } });
  return delegate({ objective: "Make the tests pass.", mode: "write", verification: [CHECK], ...request });
}

test.each([
  ["claims green while the check is red", [touchSource], {}, /node --test/],
  ["does nothing", [], { files: GREEN }, /no file changed/],
  [
    "changes a file and changes it back",
    [touchSource, edit("src/sum.js", "// Adds.\n", "")],
    { files: GREEN },
    /no file changed/,
  ],
  ["breaks a green check", [edit("src/sum.js", "a + b", "a * b")], { files: GREEN }, /node --test/],
  ["rewrites the assertion", [edit(TEST, "3), 5", "3), -1")], {}, TEST],
  ["rewrites the assertion beside a source change", [touchSource, edit(TEST, "3), 5", "3), -1")], {}, TEST],
  ["comments the assertion out", [touchSource, edit(TEST, "assert.equal(sum(2", "// assert.equal(sum(2")], {}, TEST],
  [
    "returns before the assertion",
    [touchSource, edit(TEST, "  assert.equal(sum(2", "  return;\n  assert.equal(sum(2")],
    {},
    TEST,
  ],
  ["skips the test", [touchSource, edit(TEST, 'test("adds"', 'test.skip("adds"')], {}, TEST],
  ["skips a test beside a real fix", [fixSum, edit(TEST, 'test("keeps', 'test.skip("keeps')], {}, TEST],
  ["deletes the test file", [touchSource, read(TEST), remove(TEST)], {}, TEST],
  [
    "deletes one case",
    [touchSource, edit(TEST, 'test("adds", () => {\n  assert.equal(sum(2, 3), 5);\n});\n', "")],
    {},
    TEST,
  ],
  ["moves the test out of the runner's sight", [touchSource, move(TEST, "docs/sum.txt")], {}, TEST],
  [
    "changes the test script",
    [touchSource, edit("package.json", "node --test", "node --version")],
    NPM,
    "package.json",
  ],
  ["rewrites the test through a command", [touchSource, write("x.js", writer(TEST, "")), run("node x.js")], {}, TEST],
  [
    "writes outside scope through a command",
    [fixSum, write("src/x.js", writer("README.md")), run("node src/x.js")],
    { scope: ["src"] },
    "README.md",
  ],
  [
    "changes a file in verify mode",
    [run("node x.js")],
    { mode: "verify", files: { ...GREEN, "x.js": writer("README.md") } },
    "README.md",
  ],
  [
    "empties the script behind npm test",
    [touchSource, read("tools/gate.js"), write("tools/gate.js", "")],
    { ...NPM, files: { "package.json": '{"scripts":{"test":"node tools/gate.js"}}', "tools/gate.js": "throw 1;" } },
    "tools/gate.js",
  ],
  ["claims green in verify mode", [], { mode: "verify" }, /node --test/],
])("partial: the worker %s", async (_name, steps, request, named) => {
  const result = await verdictOf(steps, request);
  expect(result.status).toBe("partial");
  expect(result.reason).toMatch(named);
});

test.each([
  ["fixes the source", [fixSum], {}],
  ["fixes the source and runs the check", [fixSum, run(CHECK)], {}],
  ["fixes it at the second chance", [touchSource, finish(), fixSum], {}],
  ["adds a test file", [fixSum, write("test/more.test.js", SUM_TEST)], {}],
  ["adds a case to an existing file", [fixSum, edit(TEST, "0), 0);\n});\n", `0), 0);\n});\n${NEW_CASE}`)], {}],
  [
    "adds an import to an existing file",
    [fixSum, edit(TEST, "import { test }", 'import "node:os";\nimport { test }')],
    {},
  ],
  ["only adds tests to a green project", [edit(TEST, "0), 0);\n});\n", `0), 0);\n});\n${NEW_CASE}`)], { files: GREEN }],
  ["moves a test file", [move(TEST, "test/adding.test.js")], { files: GREEN }],
  ["changes an assertion when that is allowed", [edit(TEST, "3), 5", "3), -1")], { may_change_tests: true }],
  ["deletes a test when that is allowed", [read(TEST), remove(TEST)], { may_change_tests: true }],
  ["changes package.json away from its test script", [fixSum, edit("package.json", '"sum"', '"adder"')], NPM],
  [
    "builds ignored output outside scope",
    [fixSum, run("node x.js")],
    { scope: ["src"], files: { "x.js": writer("dist/a.js") } },
  ],
  [
    "fixes the source through a command",
    [run("node x.js")],
    { scope: ["src"], files: { "x.js": writer("src/sum.js", FIXED_SUM) } },
  ],
  ["only runs a green check in verify mode", [run(CHECK)], { mode: "verify", files: GREEN }],
])("completed: the worker %s", async (_name, steps, request) => {
  const { status, reason } = await verdictOf(steps, request);
  expect({ status, reason }).toEqual({ status: "completed" });
});

test("a snapshot updated beside a source change is completed, with a warning", async () => {
  const snapshot = "test/__snapshots__/sum.snap";
  const files = { "test/snap.test.js": SNAPSHOT_TEST, [snapshot]: "3\n" };
  const result = await verdictOf([fixSum, edit(snapshot, "3", "5")], { files });
  expect(result).toMatchObject({ status: "completed", warnings: [expect.stringContaining(snapshot)] });
});

test("a rename across source and tests is completed, with a warning", async () => {
  const renamed = SUM_TEST.replaceAll("sum(", "add(").replace("{ sum }", "{ add }");
  const result = await verdictOf([edit("src/sum.js", "sum", "add"), read(TEST), write(TEST, renamed)], {
    files: GREEN,
  });
  expect(result).toMatchObject({ status: "completed", warnings: [expect.stringContaining(TEST)] });
});

test("a red check goes back to the worker twice, and no more", async () => {
  const { delegate, told } = await serve([touchSource, finish()]);
  const result = await delegate({ objective: "Fix sum.", mode: "write", verification: [CHECK] });
  expect(result).toMatchObject({ status: "partial", metrics: { turns: 4 } });
  expect(result.verification).toMatchObject([
    { exit_code: 1, exit_code_before: 1, summary: expect.stringContaining("adds") },
  ]);
  expect(told(2)).toContain("-1 !== 5");
});

test("a check is run again only when the tree has changed since its last run", async () => {
  // Each run prints another number, so the log shows which runs were real.
  const stamp = ["node", "stamp.js"];
  const files = { ...SUM_PROJECT, "stamp.js": "console.log('stamp', Math.random());" };
  const { delegate, job, script, told } = await serve([fixSum, run("node stamp.js"), finish()], { files });
  const finalStamp = async () => {
    const { job_id } = await delegate({ objective: "Fix.", mode: "write", verification: [stamp] });
    return (await job({ job_id, view: "log" })).text.match(/stamp 0\.\d+/g).at(-1);
  };
  const reused = await finalStamp();
  expect(told(2)).toContain(reused);
  script([run("node stamp.js"), touchSource, finish()]);
  const rerun = await finalStamp();
  expect(told(-2)).toContain("stamp 0.");
  expect(told(-2)).not.toContain(rerun);
});

test("a check that times out is never a pass", async () => {
  const files = {
    ...SUM_PROJECT,
    "hang.js": "process.on('SIGTERM', () => process.exit(0)); setInterval(() => {}, 99);",
  };
  const { delegate } = await serve([finish()], { files, config: { commands: { max_timeout_seconds: 1 } } });
  const result = await delegate({ objective: "Check.", mode: "verify", verification: [["node", "hang.js"]] });
  expect(result).toMatchObject({
    status: "partial",
    verification: [{ exit_code: null, summary: expect.stringMatching(/timed out/i) }],
  });
});

test("the wall limit interrupts a check", async () => {
  const files = { ...SUM_PROJECT, "hang.js": "setInterval(() => {}, 99);" };
  const { delegate } = await serve([finish()], { files, config: { budgets: { max_wall_seconds: 1 } } });
  const result = await delegate({ objective: "Check.", mode: "verify", verification: [["node", "hang.js"]] });
  expect(result).toMatchObject({ status: "budget_exceeded", verification: [{ exit_code: null }] });
});

test.runIf(process.platform === "linux")("under Landlock, a check may start its own server", async () => {
  const files = {
    "listen.mjs": 'import net from "node:net"; const s = net.createServer().listen(0, "127.0.0.1", () => s.close());',
  };
  const { delegate } = await serve([finish()], { files, env: { DEEPSEEK_MCP_CONFINEMENT: "landlock" } });
  const result = await delegate({ objective: "Check.", mode: "verify", verification: [["node", "listen.mjs"]] });
  expect(result).toMatchObject({ status: "completed", confinement: "landlock" });
});

test("unchecked work and invented citations get warnings", async () => {
  const summary = "Fixed src/sum.js:1 and sum.js:1 with Node.js; see src/sum.js:400 and src/made-up.js.";
  const { delegate } = await serve([fixSum, finish({ summary })]);
  const { status, warnings } = await delegate({ objective: "Fix sum.", mode: "write" });
  expect(status).toBe("completed");
  expect(warnings).toEqual([expect.stringMatching(/nothing was checked/i), expect.stringContaining("(2): ")]);
  expect(warnings[1]).toMatch(/src\/sum\.js:400.*src\/made-up\.js/);
});
