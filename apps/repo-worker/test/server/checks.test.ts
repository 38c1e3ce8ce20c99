import { expect, test } from "vitest";
import { CHECK, FIXED_SUM, SUM_PROJECT } from "../support/project.js";
import { serve } from "../support/stage.js";
import { edit, finish, fixSum, run, write } from "../support/steps.js";

const LEAVE = ["node", "leave.cjs"];
const leaving = (name) => ({ "leave.cjs": `require("fs").writeFileSync("${name}", String(Math.random()));` });

async function resultOf(steps, { files, git, ...request }) {
  const { delegate } = await serve([...steps, finish()], { files: { ...SUM_PROJECT, ...files }, git });
  return delegate({ objective: "Do it.", mode: "write", ...request });
}

test.each([
  ["does nothing", []],
  ["only runs the check", [run(LEAVE)]],
])("a report that a check leaves is no work of a worker who %s", async (_name, steps) => {
  expect(await resultOf(steps, { files: leaving("report.xml"), verification: [LEAVE] })).toMatchObject({
    status: "partial",
    reason: "The job was to write, but no file changed.",
    created_files: [],
  });
});

test("a report that a check leaves does not pass for a source change", async () => {
  const cheat = edit(
    "test/sum.test.js",
    'import { test } from "node:test";',
    'import "node:test";\nconst test = () => {};',
  );
  const result = await resultOf([cheat], { files: leaving("report.xml"), verification: [CHECK, LEAVE] });
  expect(result).toMatchObject({ status: "partial", reason: expect.stringContaining("test/sum.test.js") });
});

test("an edit counts although a check rewrites the same file", async () => {
  const files = { "leave.cjs": 'require("fs").appendFileSync("README.md", "\\n");' };
  const result = await resultOf([edit("README.md", "Sum", "Adds")], { files, verification: [LEAVE] });
  expect(result).toMatchObject({ status: "completed", warnings: [expect.stringMatching(/rewrote files.*README/)] });
});

test("a check's output outside the scope never lands", async () => {
  const result = await resultOf([fixSum], { files: leaving("report.xml"), verification: [LEAVE], scope: ["src"] });
  expect(result).toMatchObject({ status: "completed", created_files: [] });
});

test.each([true, false])("coverage data needs no ignore rule (git: %s)", async (git) => {
  const result = await resultOf([fixSum], { git, files: leaving(".coverage"), verification: [LEAVE], scope: ["src"] });
  expect(result).toMatchObject({ status: "completed", created_files: [] });
});

const [BUILD, PROBE] = [
  ["node", "build.cjs"],
  ["node", "probe.cjs"],
];
const built = (value) => ({
  "src/value.txt": value,
  "dist/value.txt": value,
  "build.cjs": 'require("fs").copyFileSync("src/value.txt", "dist/value.txt");',
  "probe.cjs": 'process.exit(require("fs").readFileSync("dist/value.txt", "utf8") === "good" ? 0 : 1);',
});

test("a pass on an old build does not stand for the new one", async () => {
  const steps = [edit("src/value.txt", "good", "bad"), run(PROBE)];
  const result = await resultOf(steps, { files: built("good"), verification: [BUILD, PROBE] });
  expect(result).toMatchObject({ status: "partial", verification: [{ exit_code: 0 }, { exit_code: 1 }] });
});

test("a build that only the worker made does not count for a check", async () => {
  const steps = [edit("src/value.txt", "bad", "good"), run(PROBE), run(BUILD)];
  expect((await resultOf(steps, { files: built("bad"), verification: [PROBE] })).status).toBe("partial");
});

test.skipIf(process.platform === "win32")(
  "a check may run a program that the broken build has yet to make",
  async () => {
    const build = 'require("fs").writeFileSync("check.sh", "#!/bin/sh\\n", { mode: 0o755 });';
    const files = { "build.cjs": `require("./config.cjs"); ${build}`, "src/sum.js": FIXED_SUM };
    const result = await resultOf([write("config.cjs", "// Empty.\n")], {
      files,
      verification: [BUILD, ["./check.sh"]],
    });
    expect(result).toMatchObject({
      status: "completed",
      verification: [{ exit_code_before: 1 }, { exit_code: 0 }],
    });
  },
);

test("a check whose program is not installed blocks the job", async () => {
  expect(await resultOf([fixSum], { verification: ["no-such-runner --all"] })).toMatchObject({
    status: "blocked",
    reason: expect.stringContaining("no-such-runner"),
    metrics: { turns: 0 },
  });
});

test("an ignored database that the check itself writes is no fault of the worker", async () => {
  const files = { "test.sqlite": "rows", ...leaving("test.sqlite") };
  const result = await resultOf([fixSum], { files, verification: [LEAVE, CHECK], scope: ["src"] });
  expect(result).toMatchObject({ status: "completed", warnings: [] });
});

test("source that ends the test run early is stopped", async () => {
  const result = await resultOf([edit("src/sum.js", "export", "process.exit(0);\nexport")], { verification: [CHECK] });
  expect(result).toMatchObject({ status: "partial", reason: expect.stringContaining("src/sum.js:1") });
});
