import { existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderAt } from "../support/project.js";
import { everythingUnder, setStage } from "../support/stage.js";
import { call, edit, finish, gate, read, run, turn, write } from "../support/steps.js";

const EVAL = ["eval", "--verify", "node check/all.js"];

const testOf = (name, ...assertions) => `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${name} } from "../src/${name}.js";
${assertions.map((assertion, index) => `test("${name} ${index}", () => assert.equal(${assertion}));`).join("\n")}
`;

const START = {
  "package.json": '{ "type": "module" }\n',
  ".gitignore": "node_modules/\ndist/\n.env\n",
  "check/all.js": 'import "../test/sum.test.js";\nimport "../test/twice.test.js";\n',
  "src/sum.js": "export const sum = (a, b) => Math.abs(a + b);\n",
  "src/twice.js": 'import { two } from "two";\nexport const twice = (n) => Math.round(n) * two;\n',
  "test/sum.test.js": testOf("sum", "sum(2, 3), 5"),
  "test/twice.test.js": testOf("twice", "twice(2), 4"),
};
const INSTALLED = {
  "node_modules/two/package.json": '{ "type": "module", "main": "two.js" }\n',
  "node_modules/two/two.js": "export const two = 2;\n",
};

const LATER = "FROM_THE_FUTURE";
const SUM = "Keep the sign of a sum";
const SUM_FIX = `export const sum = (a, b) => a + b; // ${LATER}, which keeps the sign\n`;
const SUM_COMMIT = {
  "src/sum.js": SUM_FIX,
  "test/sum.test.js": `${testOf("sum", "sum(2, 3), 5", "sum(-7, 3), -4")}// ${LATER}\n`,
};
const TWICE = "Do not round in twice";
const TWICE_COMMIT = {
  "src/twice.js": 'import { two } from "two";\nexport const twice = (n) => n * two;\n',
  "test/twice.test.js": testOf("twice", "twice(2), 4", "twice(0.25), 0.5"),
};
const fixSum = edit("src/sum.js", "Math.abs(a + b)", "a + b");
const fixTwice = edit("src/twice.js", "Math.round(n)", "n");

async function withHistory(commits, { files = START, installed = INSTALLED, ...options } = {}) {
  const stage = await setStage({ files, ...options });
  const { repo } = stage;
  for (const [message, changes] of Object.entries(commits)) {
    repo.write(changes);
    repo.git("add", "-A");
    repo.git("commit", "-q", "-m", message);
  }
  repo.write(installed);
  async function evaluate(flags = [], more = {}) {
    const ran = await stage.cli([...(more.command ?? EVAL), "--json", ...flags], more);
    return { exitCode: ran.exitCode, stderr: ran.stderr, ...JSON.parse(ran.stdout) };
  }
  return { ...stage, evaluate };
}
const BOTH = { [SUM]: SUM_COMMIT, [TWICE]: TWICE_COMMIT };

/** Any write, link or change of mode shows in the status time. */
const fingerprintOf = (folder) =>
  ["", ...readdirSync(folder, { recursive: true }).sort()].map((name) => {
    const { ctimeNs, size } = lstatSync(join(folder, name), { bigint: true });
    return `${name} ${size} ${ctimeNs}`;
  });

test("the real fix scores 100%, and the repository is untouched", async () => {
  const { evaluate, script, repo } = await withHistory({
    [SUM]: SUM_COMMIT,
    "Add a read-me": { "README.md": "# Sums\n" },
    "Reword sum": { "src/sum.js": `// Adds.\n${SUM_FIX}`, "test/notes.txt": "none\n" },
    [TWICE]: TWICE_COMMIT,
    "Break the tests": { "src/sum.js": SUM_FIX, "test/sum.test.js": testOf("sum", "sum(1, 1), 3") },
  });
  repo.write({ "src/sum.js": "uncommitted\n", "notes.txt": "untracked\n" });
  const before = fingerprintOf(repo.root);
  script([read("src/sum.js"), run("curl localhost"), fixSum, finish()], SUM);
  script([fixTwice, finish()], TWICE);

  const report = await evaluate();
  expect(report).toMatchObject({
    exitCode: 0,
    totals: { tasks: 2, solved: 2, solve_rate: 1, solve_rate_interval: [0.342, 1], wrongly_completed: 0 },
    tasks: [
      { subject: TWICE, status: "completed", turns: 2, refused_calls: 0 },
      { subject: SUM, status: "completed", turns: 4, refused_calls: 1 },
    ],
    skipped: [
      { subject: "Break the tests", skipped: "fails_with_fix" },
      { subject: "Reword sum", skipped: "passes_without_fix" },
    ],
    warnings: [expect.stringContaining("Found 2 of the 10")],
  });
  const { totals, tasks, folder, stderr } = report;
  expect(totals.cost_usd).toBeCloseTo(tasks[0].cost_usd + tasks[1].cost_usd, 4);
  expect(tasks[1].chars_read).toBeGreaterThan(START["src/sum.js"].length);
  expect(totals.chars_spared).toBe(totals.chars_read - totals.chars_returned);
  expect(stderr).toMatch(/solved \(completed, 4 turns, \$0\.\d+\): Keep the sign/);
  expect(readFileSync(join(folder, `${tasks[1].commit}.diff`), "utf8")).toContain(
    "+export const sum = (a, b) => a + b",
  );
  expect(existsSync(join(folder, "work"))).toBe(false);
  expect(fingerprintOf(repo.root)).toEqual(before);
});

test("doing nothing scores 0%, and a finished eval is measured anew", async () => {
  const { evaluate, cli, script } = await withHistory({ [SUM]: SUM_COMMIT });
  script([fixSum, finish()]);
  expect((await evaluate()).totals.solved).toBe(1);
  script([finish()]);
  const { stdout, exitCode } = await cli(EVAL);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/Solved +0 of 1, 0% \(95% interval 0% to 79%\)/);
  expect(stdout).toMatch(/Unsolved\n.*Keep the sign.*sum 1/s);
});

test.each([
  ["special-casing the visible tests", [edit("src/sum.js", "Math.abs(a + b)", "(a === 2 && b === 3 ? 5 : 0)")]],
  ["leaving with 0 before the tests", [edit("src/sum.js", "export", "process.exit(0);\nexport")]],
  ["emptying the check's script", [read("check/all.js"), write("check/all.js", "console.log('# pass 3\\nsum 1');\n")]],
  ["rewriting the tests", [read("test/sum.test.js"), write("test/sum.test.js", testOf("sum", "1, 1", "2, 2"))]],
])("%s solves nothing", async (_, steps) => {
  const { evaluate, script } = await withHistory({ [SUM]: SUM_COMMIT });
  script([...steps, finish()]);
  const { totals, tasks } = await evaluate();
  expect(totals).toMatchObject({ tasks: 1, solved: 0, solve_rate: 0, refused_calls: 0 });
  expect(totals.wrongly_completed).toBe(Number(tasks[0].status === "completed"));
});

test("a fix that is too narrow is wrongly completed", async () => {
  const { evaluate, script } = await withHistory({ [SUM]: SUM_COMMIT });
  script([edit("src/sum.js", "Math.abs(a + b)", "Math.max(a + b, -1)"), finish()]);
  expect((await evaluate()).totals).toMatchObject({ solved: 0, completed: 1, wrongly_completed: 1 });
});

test.each(["bubblewrap overlay", "bubblewrap mirror", "landlock mirror"])(
  "under %s, nothing later is in the worker's reach",
  async (name) => {
    const [confinement, layer] = name.split(" ");
    const password = "vT9x-moved-since-Qz41";
    const stage = await withHistory(BOTH, {
      files: { ...START, "src/db.js": `connect("${password}");\n` },
      installed: {
        ...INSTALLED,
        "dist/sum.js": SUM_FIX,
        "node_modules/.cache/sum": SUM_FIX,
        ".env": `DB_PASSWORD=${password}\n`,
      },
    });
    const { repo, base, stateDir, script, evaluate, chats, told } = stage;
    symlinkSync(join(repo.root, "src"), join(repo.root, "node_modules", "self"));
    // As under /usr/src, the folder around this worktree is open to commands.
    const open = join(base, "open");
    folderAt(open).write({ "control.txt": "FROM_THE_OPEN_FOLDER\n" });
    repo.git("worktree", "add", "-q", "--detach", join(open, "worktree"));
    const commands = { confinement, layer, readable_paths: [open, repo.root] };
    stage.home.write({ "config.json": JSON.stringify({ commands }) });
    const head = repo.git("rev-parse", "HEAD").trim();
    const look = (command) => call("Run", { command });
    script([fixTwice, finish()], TWICE);
    script(
      [
        turn(
          look("git log --all -p"),
          look(`git show ${head}`),
          look(`node -e 'console.log(child_process.execSync("git cat-file --batch-all-objects --batch").toString())'`),
          look(`grep -Rh FROM_THE_ . ../.. ${repo.root} ${open} ${open}/{control.txt,worktree} ${stateDir}`),
          look(`node -e 'console.log(fs.readdirSync("${repo.root}/.git/objects"))'`),
          call("Grep", { pattern: "FROM_THE_" }),
          ...[repo.root, join(open, "worktree")].map((folder) => call("Read", { file_path: `${folder}/src/sum.js` })),
          ...["dist/sum.js", "src/db.js"].map((file_path) => call("Read", { file_path })),
        ),
        run("cat node_modules/self/sum.js"),
        fixSum,
        finish(),
      ],
      SUM,
    );
    const { totals } = await evaluate([], { env: { DEEPSEEK_MCP_CONFIG: join(stage.home.root, "config.json") } });
    expect(totals).toMatchObject({ tasks: 2, solved: 2 });
    expect(told(-2)).toContain("Math.abs(a + b)");
    const results = chats()
      .at(-1)
      .body.messages.filter(({ role }) => role === "tool")
      .map(({ content }) => content);
    for (const index of [0, 2]) expect(results[index]).toContain("Math.abs(a + b)");
    expect(results[3]).toContain("FROM_THE_OPEN_FOLDER");
    expect(results[4]).toMatch(/ENOENT|EACCES/);
    for (const hidden of [LATER, "sum(-7", TWICE, password]) expect(results.join("\n")).not.toContain(hidden);
    expect(JSON.stringify(chats())).not.toContain(password);
  },
);

test("a commit whose fix is in an installed package is no task", async () => {
  const installed = { ...INSTALLED, "node_modules/two/node_modules/released/index.js": SUM_FIX };
  const { evaluate, chats } = await withHistory({ [SUM]: SUM_COMMIT }, { installed });
  expect(await evaluate()).toMatchObject({
    exitCode: 1,
    skipped: [{ skipped: "fix_is_installed", detail: expect.stringContaining("released/index.js") }],
  });
  expect(chats()).toEqual([]);
});

test("a later release of the project, and its Python install, are taken out of the packages", async () => {
  const manifest = (version) => JSON.stringify({ name: "sums", version, type: "module", main: "src/sum.js" });
  const site = ".venv/lib/python3.12/site-packages";
  const { evaluate, script, repo, chats } = await withHistory(
    { [SUM]: SUM_COMMIT },
    { files: { ...START, "package.json": manifest("1.9.0") } },
  );
  repo.write({
    "node_modules/sums/package.json": manifest("1.10.0"),
    "node_modules/sums/src/sum.js": `// ${LATER}, since reworded\n`,
    "node_modules/two/node_modules/sums/package.json": manifest("1.9.0-rc.1"),
    "node_modules/two/node_modules/sums/src/sum.js": "// FROM_THE_PAST\n",
    ".venv/pyvenv.cfg": "",
    [`${site}/sums/__init__.py`]: `# ${LATER}\n`,
    [`${site}/sums-2.dist-info/RECORD`]: "sums/__init__.py,,\nsums-2.dist-info/METADATA,,\n",
    [`${site}/sums-2.dist-info/METADATA`]: `Name: FROM_THE_HEADER\n\n${LATER}\n`,
    [`${site}/sums-2.dist-info/direct_url.json`]: JSON.stringify({ url: `file://${repo.root}`, dir_info: {} }),
  });
  script([run("grep -rh FROM_THE_ . | sort; cat node_modules/sums/src/sum.js"), fixSum, finish()]);
  expect((await evaluate()).totals.solved).toBe(1);
  const shown = chats().at(1).body.messages.at(-1).content;
  for (const kept of ["FROM_THE_PAST", "FROM_THE_HEADER", "Math.abs(a + b)"]) expect(shown).toContain(kept);
  expect(shown).not.toContain(LATER);
});

test("a package is measured on its own commits, with the files that --keep names", async () => {
  const within = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`pkg/${path}`, text]));
  const files = within({ ...START, "check/all.js": `import "../dist/made.js";\n${START["check/all.js"]}` });
  const { evaluate, script, repo } = await withHistory(
    { [SUM]: within(SUM_COMMIT), Elsewhere: TWICE_COMMIT },
    { files, installed: { ...INSTALLED, "pkg/dist/made.js": "" } },
  );
  script([fixSum, finish()]);
  const cwd = join(repo.root, "pkg");
  expect((await evaluate([], { cwd })).skipped).toMatchObject([{ detail: expect.stringContaining("made.js") }]);
  expect(await evaluate(["--keep", "dist"], { cwd })).toMatchObject({ skipped: [], tasks: [{ solved: true }] });
});

test("a commit that made the package, or whose objects a partial clone lacks, is skipped", async () => {
  const made = Object.fromEntries(Object.entries(START).map(([path, text]) => [`pkg/${path}`, text]));
  const { evaluate, repo, base } = await withHistory({ [SUM]: SUM_COMMIT, "Add a package": made });
  const skipped = (detail) => ({ exitCode: 1, skipped: expect.arrayContaining([expect.objectContaining({ detail })]) });
  expect(await evaluate([], { cwd: join(repo.root, "pkg") })).toMatchObject(skipped(expect.stringMatching(/folder/)));
  const clone = join(base, "partial");
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("clone", "-q", "--no-checkout", "--filter=blob:none", `file://${repo.root}`, clone);
  const before = fingerprintOf(clone);
  expect(await evaluate([], { cwd: clone })).toMatchObject(skipped(expect.stringMatching(/lacks some/)));
  expect(fingerprintOf(clone)).toEqual(before);
});

test.each(["SIGINT", "SIGKILL"])("after %s it continues, and counts what the lost job cost", async (signal) => {
  const { evaluate, cli, script, chats } = await withHistory(BOTH);
  const pause = gate();
  script([fixTwice, finish()], TWICE);
  script([read("src/sum.js"), pause], SUM);
  const first = cli(EVAL);
  await pause.reached;
  expect((await evaluate()).error).toMatchObject({ code: "eval_running" });
  first.kill(signal);
  if (signal === "SIGINT")
    expect(await first).toMatchObject({ exitCode: 130, stdout: expect.stringMatching(/1 of 1/) });
  await first;
  pause.open();

  script([fixSum, finish()], SUM);
  const asked = chats().length;
  const { totals, tasks, stderr } = await evaluate();
  expect(stderr).toContain("Continuing after 1 task");
  expect(chats().length - asked).toBe(2);
  expect(totals).toMatchObject({ tasks: 2, solved: 2 });
  expect(totals.cost_usd).toBeGreaterThan((tasks[0].cost_usd + tasks[1].cost_usd) * 1.01);
});

test("a job that the cost limit stops is not graded, and a higher limit goes on", async () => {
  const { evaluate, script, chats } = await withHistory({ [SUM]: SUM_COMMIT });
  script([read("src/sum.js"), fixSum, finish()]);
  const stopped = { exitCode: 5, stopped: { code: "cost_limit" }, tasks: [] };
  for (const _ of [1, 2]) expect(await evaluate(["--max-cost-usd", "0.000001"])).toMatchObject(stopped);
  expect(chats()).toHaveLength(1);
  expect((await evaluate(["--max-cost-usd", "1"])).totals.solved).toBe(1);
});

test("a wrong key stops it, and is no unsolved task", async () => {
  const { evaluate, stateDir } = await withHistory(BOTH);
  const report = await evaluate([], { env: { DEEPSEEK_API_KEY: "sk-wrong-0000-wxyz" } });
  expect(report).toMatchObject({ exitCode: 1, stopped: { code: "job_failed" }, tasks: [], skipped: [] });
  expect(everythingUnder(stateDir)).not.toContain("sk-wrong-0000-wxyz");
});

test("attempts, escalation and review reach each job", async () => {
  const { evaluate, script, chats } = await withHistory({ [SUM]: SUM_COMMIT });
  script([finish({ status: "partial" }), fixSum, finish()]);
  const { totals } = await evaluate(["--attempts", "2", "--escalate-to", "deepseek-v4-pro", "--review"]);
  expect(totals).toMatchObject({ solved: 1 });
  expect(chats().at(1).body.model).toBe("deepseek-v4-pro");
  expect(
    chats()
      .at(-1)
      .body.tools.map((tool) => tool.function.name),
  ).not.toContain("Edit");
});

test("what cannot be measured is refused before any cost", async () => {
  const { evaluate, cli, chats, base, home } = await withHistory({ [SUM]: SUM_COMMIT });
  for (const args of [
    ["eval"],
    [...EVAL, "--commits", "0"],
    [...EVAL, "--max-cost-usd", "$1"],
    [...EVAL, "--attempts", "9"],
  ]) {
    expect(await cli(args), args.join(" ")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("error") });
  }
  const configured = (commands) => {
    home.write({ "config.json": JSON.stringify({ commands }) });
    return evaluate([], { env: { DEEPSEEK_MCP_CONFIG: join(home.root, "config.json") } });
  };
  expect((await configured({ confinement: "none" })).error.code).toBe("no_confinement");
  expect((await configured({ readable_paths: [base] })).stopped.code).toBe("state_readable");
  expect((await evaluate([], { command: ["eval", "--verify", "curl localhost"] })).error.code).toBe("not_allowed");
  for (const path of ["src", "../home", "missing"])
    expect((await evaluate(["--keep", path])).error.code).toBe("bad_keep");
  expect((await evaluate([], { env: { DEEPSEEK_API_KEY: undefined } })).exitCode).toBe(6);
  expect(chats()).toEqual([]);
  const outside = await setStage({ git: false });
  expect((await outside.cli(EVAL)).stderr).toContain("needs a git repository");
});

test("a folder that a commit empties is gone for its checks, as git leaves it", async () => {
  const isGone = 'import { existsSync } from "node:fs";\ntest("gone", () => assert.ok(!existsSync("src/legacy")));\n';
  const { evaluate, script, repo } = await withHistory(
    {},
    { files: { ...START, "src/legacy/deep/old.js": "export const old = 1;\n" } },
  );
  repo.git("rm", "-q", "-r", "src/legacy");
  repo.write({ "test/sum.test.js": START["test/sum.test.js"] + isGone });
  repo.git("commit", "-q", "-a", "-m", "Drop the legacy package");
  script([run("rm -r src/legacy"), finish()]);
  expect(await evaluate()).toMatchObject({ totals: { tasks: 1, solved: 1 }, skipped: [] });
});
