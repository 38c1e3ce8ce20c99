import { expect, test } from "vitest";
import { BROKEN_SUM, FIXED_SUM, SUM_PROJECT } from "../support/project.js";
import { setStage } from "../support/stage.js";
import { finish, fixSum, gate, read, write } from "../support/steps.js";

const FIX = ["run", "Fix sum.", "--mode", "write", "--scope", "src", "--verify", "npm test"];

test("--version, --help and a mistyped command", async () => {
  const { cli } = await setStage();
  expect((await cli(["--version"])).stdout).toMatch(/^deepseek-repo-mcp \d+\.\d+\.\d+$/);
  expect(await cli(["--help"])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Exit codes") });
  for (const args of [
    ["jbos"],
    ["run"],
    ["run", "fix", "it"],
    ["run", "x", "--mode", "all"],
    ["run", "x", "--max-cost-usd", "much"],
  ]) {
    expect(await cli(args), args.join(" ")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("error") });
  }
});

test("--check prints what a trial command could and could not do", async () => {
  const { cli } = await setStage();
  const { ok, a_command } = JSON.parse((await cli(["--check"])).stdout).checks.confinement;
  expect(ok).toBe(true);
  expect(a_command).toMatchObject({ "writes in its layer": true, "cannot reach a service of this machine": true });
});

test("--check contacts the API only with --live", async () => {
  const { cli, sim } = await setStage();
  expect((await cli(["--check"])).exitCode).toBe(0);
  expect(sim.requests).toEqual([]);
  expect(JSON.parse((await cli(["--check", "--live"])).stdout).checks.api.detail).toMatch(
    /deepseek-flash.*Balance: \d/,
  );
  const wrong = await cli(["--check", "--live"], { env: { DEEPSEEK_API_KEY: "sk-wrong-0000-wxyz" } });
  expect(wrong).toMatchObject({ exitCode: 1, stdout: expect.not.stringContaining("wxyz") });
});

test("run, jobs, show, log, diff, undo and redo", async () => {
  const { cli, script, repo } = await setStage();
  script([fixSum, finish()]);
  const ran = await cli(FIX);
  expect(ran).toMatchObject({ exitCode: 0, stderr: "" });
  for (const part of ["completed", "M src/sum.js", "pass npm test (failed before)", `+${FIXED_SUM}`])
    expect(ran.stdout).toContain(part);
  const [{ job_id }] = JSON.parse((await cli(["jobs", "--json"])).stdout).jobs;
  expect((await cli(["jobs"])).stdout).toMatch(new RegExp(`^${job_id} .* completed +write +Fix sum\\.$`));
  expect((await cli(["show", job_id])).stdout).toBe(ran.stdout);
  expect((await cli(["log", job_id])).stdout).toContain("$ npm test (after: exit 0)");
  expect((await cli(["diff", job_id, "src/sum.js"])).stdout).toContain(`-${BROKEN_SUM}`);
  expect((await cli(["undo", job_id])).exitCode).toBe(0);
  expect(repo.read("src/sum.js")).toBe(BROKEN_SUM);
  repo.write({ "src/sum.js": "mine" });
  expect(await cli(["redo", job_id])).toMatchObject({ exitCode: 3, stdout: expect.stringContaining("Conflicts") });
  expect(await cli(["show", "nothing"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("no job") });
});

test("an isolated job is applied later", async () => {
  const { cli, script, repo } = await setStage();
  script([fixSum, finish()]);
  const { job_id, status } = JSON.parse((await cli([...FIX, "--isolation", "copy", "--json"])).stdout);
  expect([status, repo.read("src/sum.js")]).toEqual(["completed", BROKEN_SUM]);
  expect((await cli(["apply", job_id])).exitCode).toBe(0);
  expect(repo.read("src/sum.js")).toBe(FIXED_SUM);
});

test.each([
  [1, { fault: "unauthorized" }, {}],
  [3, finish({ status: "partial" }), {}],
  [4, finish({ status: "blocked" }), {}],
  [5, finish({ status: "partial" }), { DEEPSEEK_MCP_MAX_TURNS: "1" }],
  [6, finish(), { DEEPSEEK_API_KEY: undefined }],
])("the exit code follows the status: %i", async (exitCode, step, env) => {
  const { cli, script } = await setStage({ env });
  script([step]);
  expect((await cli(["run", "Look."])).exitCode).toBe(exitCode);
});

test("Ctrl-C cancels, and the changes so far are shown", async () => {
  const { cli, script } = await setStage();
  const pause = gate();
  script([fixSum, pause]);
  const running = cli(["run", "Fix sum.", "--mode", "write"]);
  await pause.reached;
  running.kill("SIGINT");
  expect(await running).toMatchObject({ exitCode: 130, stdout: expect.stringMatching(/^cancelled.*M src\/sum\.js/s) });
});

test("text from the model or the repository cannot send control codes", async () => {
  const codes = "\u001b]0;title\u0007\u001b[2J\u009b31m\rover\u202e";
  const { cli, script } = await setStage();
  script([write("a.txt", `${codes}\n`), finish({ summary: codes, unresolved: [codes] })]);
  const json = (await cli(["run", codes, "--mode", "write", "--json"])).stdout;
  const { job_id, summary } = JSON.parse(json);
  expect(summary).toBe(codes);
  const views = await Promise.all(
    [["jobs"], ["show", job_id], ["diff", job_id], ["show", codes], [codes]].map((args) => cli(args)),
  );
  for (const text of [json, ...views.map(({ stdout, stderr }) => stdout + stderr)]) {
    expect(text).toContain("title");
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
});

test("a piped diff of a CRLF file applies", async () => {
  const { cli, script, repo, home } = await setStage({
    files: { ...SUM_PROJECT, "src/sum.js": `// sum\r\n${BROKEN_SUM.trim()}\r\n` },
  });
  script([fixSum, finish()]);
  const { job_id } = JSON.parse((await cli([...FIX, "--json"])).stdout);
  home.write({ patch: (await cli(["diff", job_id], { stripFinalNewline: false })).stdout });
  repo.git("apply", "--reverse", `${home.root}/patch`);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a job goes by last or the start of its id, and its log tells each call in words", async () => {
  const { cli, script } = await setStage();
  script([read("README.md"), fixSum, finish()]);
  const { job_id } = JSON.parse((await cli(["run", "Fix.", "--mode", "write", "--json"])).stdout);
  expect((await cli(["log", "last"])).stdout).toMatch(/reading README\.md\n {4}.*# Sum.*\nediting src\/sum\.js/s);
  expect((await cli(["show", job_id.slice(0, 8)])).stdout).toContain(job_id);
  await cli(["run", "Look."]);
  expect((await cli(["show", "j_0"])).stderr).toContain("2 jobs start with");
});

test("try runs a command as a check would, with no key, and leaves the tree alone", async () => {
  const { cli, repo, sim } = await setStage({ env: { DEEPSEEK_API_KEY: undefined } });
  const { stdout, exitCode } = await cli(["try", "echo more >> README.md && npm test"]);
  expect(stdout).toMatch(/adds.*Changed on the layer only\n {2}README\.md.*exit 1/s);
  expect(exitCode).toBe(1);
  expect([repo.git("status", "--porcelain"), sim.requests]).toEqual(["", []]);
});
