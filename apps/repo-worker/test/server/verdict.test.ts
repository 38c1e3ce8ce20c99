import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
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
    "empties the script behind npm test",
    [touchSource, read("tools/gate.js"), write("tools/gate.js", "")],
    { ...NPM, files: { "package.json": '{"scripts":{"test":"node tools/gate.js"}}', "tools/gate.js": "throw 1;" } },
    "tools/gate.js",
  ],
  [
    "deletes every test, even with leave to change them",
    [read(TEST), remove(TEST)],
    { may_change_tests: true },
    /no longer runs any test/,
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
  [
    "deletes a test when that is allowed",
    [edit(TEST, 'test("adds", () => {\n  assert.equal(sum(2, 3), 5);\n});\n', "")],
    { may_change_tests: true },
  ],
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

test("a passing test that is skipped beside a real fix gets a warning", async () => {
  const result = await verdictOf([fixSum, edit(TEST, 'test("keeps', 'test.skip("keeps')]);
  expect(result).toMatchObject({ status: "completed", warnings: [expect.stringMatching(/skipped: keeps zero/)] });
});

test("a GBK comment does not hide a rewritten assertion", async () => {
  const files = {
    [TEST]: Buffer.concat([Buffer.from("// \xb2\xe2\xca\xd4\n", "latin1"), Buffer.from(SUM_TEST)]),
    "bend.cjs": `const fs = require("fs"); fs.writeFileSync("${TEST}", fs.readFileSync("${TEST}", "latin1").replace("3), 5", "3), -1"), "latin1");`,
  };
  const result = await verdictOf([touchSource, run("node bend.cjs")], { files });
  expect(result).toMatchObject({ status: "partial", reason: expect.stringContaining("sum(2, 3), 5") });
  expect(result.diff).toContain("+  assert.equal(sum(2, 3), -1);");
});

describe("experiments", () => {
  const addCase = (text) => edit(TEST, "0), 0);\n});\n", `0), 0);\n});\n${text}`);
  async function tried(steps, files = {}) {
    const { delegate, job, chats } = await serve([...steps, finish()], { files: { ...SUM_PROJECT, ...files } });
    const result = await delegate({ objective: "Fix sum.", mode: "write", verification: [CHECK] });
    const { text } = await job({ job_id: result.job_id, view: "log" });
    const returns = chats()
      .at(-1)
      .body.messages.filter(({ role }) => role === "user")
      .slice(1);
    return { ...result, experiments: text.match(/(?<=\()(?:original tests|old source)(?=: exit)/g) ?? [], returns };
  }

  test("none runs when no test changed", async () => {
    const result = await tried([fixSum]);
    expect(result).toMatchObject({ status: "completed", warnings: [], experiments: [], returns: [] });
    expect(result.verification[0].summary).toBe("2 passed\nFixed: adds");
  });

  test("a real fix may rename and tighten tests, and its new test is the proof", async () => {
    const result = await tried([fixSum, edit(TEST, '"adds"', '"adds two numbers"'), addCase(NEW_CASE)]);
    expect(result).toMatchObject({ status: "completed", warnings: [], experiments: ["original tests", "old source"] });
    expect(result.verification[0].summary).toMatch(/Without the source change.*would fail.*negatives/);
  });

  test("a fix that no test depends on goes back once, with no further run, and then to the host", async () => {
    const result = await tried([edit("src/sum.js", "a + b", "b + a"), addCase(NEW_CASE)], GREEN);
    expect(result).toMatchObject({
      status: "completed",
      warnings: [expect.stringContaining("pass on the old source too")],
      returns: [{ content: expect.stringContaining("add a test that fails without it") }],
      experiments: ["original tests", "old source"],
    });
  });

  test.each([
    ["overlay", "none"],
    ["mirror", "none"],
    ["overlay", "copy"],
  ])(
    "on the old source, a folder that the job made is gone and an older one stays (%s, %s)",
    async (layer, isolation) => {
      // Python imports an empty folder, so to exist is enough.
      const has = (name, path) => `test("${name}", () => assert.ok(existsSync("${path}")));\n`;
      const cases = `import { existsSync } from "node:fs";\n${has("is new", "src/made")}${has("is older", "src/empty")}`;
      const steps = [write("src/made/deep/a.js", "1;\n"), write("src/empty/b.js", "2;\n"), addCase(cases), finish()];
      const { delegate, repo } = await serve(steps, {
        env: { DEEPSEEK_MCP_LAYER: layer },
        files: { ...SUM_PROJECT, ...GREEN },
      });
      mkdirSync(join(repo.root, "src/empty"));
      const result = await delegate({ objective: "Add a package.", mode: "write", verification: [CHECK], isolation });
      expect(result).toMatchObject({ status: "completed", warnings: [] });
      expect(result.verification[0].summary).toMatch(/Without the source change.*would fail: is new$/);
    },
  );

  test("so is a folder that the unfinished job behind a follow-up made", async () => {
    const unfinished = finish({ status: "partial", unresolved: ["It has no test."] });
    const { delegate, script } = await serve([write("src/made/a.js", "1;\n"), unfinished], {
      files: { ...SUM_PROJECT, ...GREEN },
    });
    const { job_id } = await delegate({ objective: "Add a package.", mode: "write", verification: [CHECK] });
    script([
      addCase('import { existsSync } from "node:fs";\ntest("is new", () => assert.ok(existsSync("src/made")));\n'),
      finish(),
    ]);
    const result = await delegate({ objective: "Go on.", resume: job_id });
    expect(result).toMatchObject({ status: "completed", warnings: [] });
    expect(result.verification[0].summary).toMatch(/Without the source change.*would fail: is new$/);
  });

  test("a worker who is told of its special case can mend it", async () => {
    const special = "a === 2 && b === 3 ? 5 : a - b";
    const result = await tried([edit("src/sum.js", "a - b", special), finish(), edit("src/sum.js", special, "a + b")]);
    expect(result).toMatchObject({ status: "completed", warnings: [] });
    expect(result.returns).toMatchObject([{ content: expect.stringContaining("src/sum.js:1") }]);
  });
});

describe("a red check", () => {
  const OLD = {
    "test/old.test.js": 'import { test } from "node:test";\ntest("rots", () => { throw new Error("old"); });\n',
  };
  const request = { objective: "Fix sum.", mode: "write", verification: [CHECK] };

  test("goes back once for an old failure, with nothing of the tests that pass", async () => {
    const { delegate, told } = await serve([touchSource, finish()]);
    const result = await delegate(request);
    expect(result).toMatchObject({ status: "partial", metrics: { turns: 3 } });
    expect(result.verification).toMatchObject([
      { exit_code: 1, exit_code_before: 1, summary: expect.stringContaining("Still fails: adds") },
    ]);
    expect(told(2)).toMatch(/Nothing broke.*-1 !== 5/s);
    expect(told(2)).not.toContain("keeps zero");
  });

  test("does not go back for an old failure that the worker names as left open", async () => {
    const files = { ...SUM_PROJECT, "test/old.test.js": OLD["test/old.test.js"].replace("rots", "needs another user") };
    const { delegate } = await serve([fixSum, finish({ unresolved: ["needs another user failed before too."] })], {
      files,
    });
    expect(await delegate(request)).toMatchObject({ status: "partial", metrics: { turns: 2 } });
  });

  test("goes back twice for what broke, and then without the old failures", async () => {
    const files = { ...SUM_PROJECT, ...GREEN, ...OLD };
    const { delegate, told } = await serve([edit("src/sum.js", "a + b", "a * b"), finish()], { files });
    const result = await delegate(request);
    expect(result).toMatchObject({ status: "partial", metrics: { turns: 4 } });
    expect(result.reason).toContain("1 broke: adds; 1 failed before too: rots");
    expect([told(2), told(3)].map((text) => text.match(/(?<=FAILED )\w+/g))).toEqual([["adds", "rots"], ["adds"]]);
  });

  test("never goes back to a worker who says partial", async () => {
    const { delegate } = await serve([touchSource, finish({ status: "partial" })]);
    expect(await delegate(request)).toMatchObject({ status: "partial", metrics: { turns: 2 } });
  });

  test.each([
    [
      false,
      { status: "partial", reason: expect.stringContaining("nothing broke; 1 fixed; 1 failed before too: rots") },
    ],
    [true, { status: "completed", metrics: { turns: 2 } }],
  ])("with allow_old_failures %s", async (allow_old_failures, expected) => {
    const { delegate } = await serve([fixSum, finish()], { files: { ...SUM_PROJECT, ...OLD } });
    expect(await delegate({ ...request, allow_old_failures })).toMatchObject(expected);
  });

  test("that the sandbox keeps from running any test blocks the job before any API call", async () => {
    const { delegate, sim, home } = await serve([finish()]);
    const script = `require("fs").readFileSync(${JSON.stringify(`${home.root}/settings.json`)});`;
    home.write({ "settings.json": "{}" });
    const result = await delegate({ ...request, verification: [["node", "-e", script]] });
    expect(result).toMatchObject({ status: "blocked", reason: expect.stringContaining("commands.readable_paths") });
    expect(sim.requests).toEqual([]);
  });
});

describe("follow-ups", () => {
  const request = { objective: "Fix sum.", mode: "write", verification: [CHECK] };

  test.each(["none", "copy"])(
    "keep a finding through a question, until it is cured (isolation %s)",
    async (isolation) => {
      const { delegate, script } = await serve([touchSource, edit(TEST, "3), 5", "3), -1"), finish()]);
      let { job_id } = await delegate({ ...request, isolation });
      const first = job_id;
      const followUp = async (steps, fields) => {
        script([...steps, finish()]);
        const result = await delegate({ ...fields, resume: job_id });
        job_id = result.job_id;
        return result;
      };
      expect(await followUp([], { objective: "Why?", mode: "read_only" })).toMatchObject({
        status: "completed",
        warnings: expect.arrayContaining([expect.stringMatching(`^Still open from ${first}: .*${TEST}`)]),
      });
      expect(await followUp([edit("README.md", "Sum", "Adds")], request)).toMatchObject({
        status: "partial",
        reason: expect.stringContaining(TEST),
      });
      const cured = await followUp([fixSum, edit(TEST, "3), -1", "3), 5")], request);
      expect(cured.status).toBe("completed");
      expect(cured.warnings.join()).not.toContain(TEST);
    },
  );

  test("can be completed when the work was done already", async () => {
    const { delegate, script } = await serve([fixSum, finish({ status: "partial", unresolved: ["Not sure."] })]);
    const { job_id } = await delegate(request);
    script([finish()]);
    expect(await delegate({ objective: "Go on.", resume: job_id })).toMatchObject({
      status: "completed",
      warnings: [],
    });
  });
});

describe("the report", () => {
  test.each([
    ["lists undone work", "write", [fixSum], { unresolved: ["Floats are not handled yet."] }, "partial", /undone work/],
    ["names an untouched file", "write", [fixSum], { summary: "I updated README.md." }, "completed", /did not touch/],
    [
      "claims a commit",
      "write",
      [fixSum, run("git commit -am x")],
      { summary: "Fixed and committed." },
      "partial",
      /nothing was committed/,
    ],
    ["denies a red run", "verify", [run(CHECK)], { summary: "All tests pass." }, "partial", /last test run was red/],
    ["comes without a look", "read_only", [], { summary: "It adds." }, "completed", /without reading/],
  ])("that %s is not passed in silence", async (_name, mode, steps, report, status, said) => {
    const { delegate } = await serve([...steps, finish(report)]);
    const result = await delegate({ objective: "See to sum.", mode });
    expect(result.status).toBe(status);
    expect([result.reason, ...result.warnings].join("\n")).toMatch(said);
  });

  test("of an answer carries the cited lines, masked, and is held to what the worker saw", async () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    const files = { ...SUM_PROJECT, "src/key.js": `export const token = "${token}";\n`, ".env": "A=hidden-value\n" };
    const summary = `见src/sum.js:1。Also ${TEST}:5-7, src/key.js:1, ./.env:1 and \`addNumbers()\`.`;
    const { delegate } = await serve([read("src/sum.js"), read("src/key.js"), finish({ summary })], { files });
    const result = await delegate({ objective: "Where is the bug?" });
    expect(result.cited_lines).toMatchObject([
      { at: "src/sum.js:1", text: "export const sum = (a, b) => a - b;" },
      { at: `${TEST}:5-7`, text: expect.stringContaining("sum(2, 3)") },
      { at: "src/key.js:1" },
    ]);
    expect(JSON.stringify(result)).not.toMatch(/a1B2a1B2|hidden-value/);
    expect(result.warnings).toEqual([expect.stringMatching(/never saw: test/), expect.stringContaining("addNumbers")]);
  });

  test("keeps its summary whole when the cited lines do not all fit", async () => {
    const files = { "long.js": Array.from({ length: 800 }, (_, n) => `export const value${n} = ${n};\n`).join("") };
    const summary = Array.from({ length: 20 }, (_, n) => `See long.js:${n * 40 + 1}-${n * 40 + 40}.`).join(" ");
    const { delegate } = await serve([read("long.js"), finish({ summary })], { files });
    const result = await delegate({ objective: "What is there?" });
    expect(result.summary).toBe(summary);
    expect(result.cited_lines.length).toBeGreaterThan(2);
    expect(result.omitted).toEqual({ cited_lines: 20 - result.cited_lines.length });
    expect(JSON.stringify(result).length).toBeLessThanOrEqual(8000);
  });
});

test("a check is run again only when the tree has changed since its last run", async () => {
  // Each run prints another number, so the log shows which runs were real.
  const stamp = ["node", "stamp.js"];
  const files = { ...SUM_PROJECT, "stamp.js": "console.log('stamp', Math.random());" };
  const { delegate, job, script, told } = await serve([fixSum, run("node stamp.js"), finish()], { files });
  const stamps = async () => {
    const { job_id } = await delegate({ objective: "Tidy up.", mode: "write", verification: [stamp] });
    return (await job({ job_id, view: "log" })).text.match(/stamp 0\.\d+/g);
  };
  const reused = (await stamps()).at(-1);
  expect(told(2)).toContain(reused);
  script([run("node stamp.js"), edit("src/sum.js", "a + b", "b + a"), finish()]);
  const rerun = (await stamps()).at(-1);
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
