import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BROKEN_SUM, CHECK, FIXED_SUM, folderAt, SUM_PROJECT } from "../support/project.js";
import { serve } from "../support/stage.js";
import { edit, finish, fixSum, gate, read, remove, run } from "../support/steps.js";

const ISOLATED = { mode: "write", isolation: "copy" };
const BACK_ENDS = process.platform === "linux" ? ["auto", "landlock"] : ["auto"];

/** Starts a job whose first turn waits for the test. */
async function held(server, stage, objective, request = {}) {
  const pause = gate();
  stage.script([pause], objective);
  const { job_id } = await server.delegate({ objective, wait_seconds: 0, ...request });
  const state = async () => (await server.job({ job_id, wait_seconds: 0.3 })).progress.action;
  return { job_id, state, open: pause.open, reached: pause.reached };
}

test("jobs beyond max_parallel_jobs queue, and a queued one can be cancelled", async () => {
  const stage = await serve([], { env: { DEEPSEEK_MCP_MAX_PARALLEL_JOBS: "2" } });
  const jobs = [];
  for (const name of "abcd") jobs.push(await held(stage, stage, name));
  const [a, b, c, d] = jobs;
  await Promise.all([a.reached, b.reached]);
  expect(await d.state()).toBe("queued");
  expect(await stage.act(c.job_id, "cancel")).toMatchObject({ status: "cancelled", metrics: { turns: 0 } });
  a.open();
  await d.reached;
});

test("one writer works in place at a time, across processes, while readers overlap", async () => {
  const stage = await serve([], { env: { DEEPSEEK_MCP_MAX_PARALLEL_JOBS: "2" } });
  const first = await held(stage, stage, "first", { mode: "write" });
  await first.reached;
  const near = await held(stage, stage, "near", { mode: "verify" });
  const far = await held(await stage.start(), stage, "far", { mode: "write", workspace: "src" });
  await (await held(stage, stage, "reader")).reached;
  expect([await near.state(), await far.state()]).toEqual(["queued", "queued"]);
  for (const job of [first, near, far]) job.open();
  await Promise.all([near.reached, far.reached]);
});

test("workspace selects a sub-folder or a linked worktree, and nothing else", async () => {
  const files = { ...SUM_PROJECT, ".github/workflows/ci.yml": "on: push", "src/private/data.txt": "private-value" };
  const config = { tools: { extra_secret_paths: ["src/private/*.txt"] } };
  const { delegate, repo, base, start, script, told } = await serve([fixSum, finish()], { files, config });
  const linked = join(base, "linked");
  repo.git("worktree", "add", "-q", linked);
  symlinkSync(base, join(repo.root, "out"));
  const inLinked = await delegate({ objective: "Fix.", mode: "write", workspace: linked, verification: [CHECK] });
  expect(inLinked).toMatchObject({ status: "completed", workspace: linked, changed_files: ["src/sum.js"] });
  expect([repo.read("src/sum.js"), folderAt(linked).read("src/sum.js")]).toEqual([BROKEN_SUM, FIXED_SUM]);

  script([read("private/data.txt"), edit("sum.js", "a - b", "a + b"), finish()]);
  expect((await delegate({ objective: "Fix.", mode: "write", workspace: "src" })).changed_files).toEqual(["sum.js"]);
  expect(told(-2)).toMatch(/^Refused/);

  for (const workspace of ["..", base, "out", ".git", ".github", ".github/workflows", "missing", "README.md"]) {
    expect((await delegate({ objective: "Look.", workspace })).status, workspace).toBe("blocked");
  }
  const pinned = await start({ env: { DEEPSEEK_MCP_WORKSPACE: repo.root } });
  expect((await pinned.delegate({ objective: "Look.", workspace: linked })).reason).toContain("pinned");
});

test.each(BACK_ENDS)(
  "four isolated jobs on a pnpm workspace pass their own checks and apply (%s)",
  async (confinement) => {
    const names = ["a", "b", "c", "d"];
    const files = {
      ".gitignore": "node_modules/\n",
      "package.json": "{}",
      "pnpm-workspace.yaml": "packages: [packages/*]\n",
    };
    for (const name of names) {
      files[`packages/${name}/package.json`] = JSON.stringify({ name, type: "module", main: "index.js" });
      files[`packages/${name}/index.js`] = "export default 1;\n";
      files[`packages/app/${name}.mjs`] =
        `import own from "${name}"; import dep from "dep"; process.exit(own + dep === 12 ? 0 : 1);`;
    }
    files["node_modules/.pnpm/dep@1.0.0/node_modules/dep/index.js"] = "module.exports = 10;";
    const stage = await serve([], { files, env: { DEEPSEEK_MCP_CONFINEMENT: confinement } });
    const links = join(stage.repo.root, "packages/app/node_modules");
    mkdirSync(links);
    for (const name of names) symlinkSync(`../../${name}`, join(links, name));
    symlinkSync("../../../node_modules/.pnpm/dep@1.0.0/node_modules/dep", join(links, "dep"));

    const pauses = names.map(() => gate());
    const results = names.map((name, index) => {
      stage.script([edit(`packages/${name}/index.js`, "1", "2"), pauses[index]], name);
      return stage.delegate({ objective: name, ...ISOLATED, verification: [["node", `packages/app/${name}.mjs`]] });
    });
    await Promise.all(pauses.map(({ reached }) => reached));
    for (const pause of pauses) pause.open();
    const ended = await Promise.all(results);
    expect(stage.repo.git("status", "--porcelain")).toBe("");
    for (const [index, result] of ended.entries()) {
      const path = `packages/${names[index]}/index.js`;
      expect(result).toMatchObject({
        status: "completed",
        state: "unapplied",
        verification: [{ exit_code: 0, exit_code_before: 1 }],
      });
      expect(existsSync(join(stage.stateDir, "jobs", result.job_id, "work"))).toBe(false);
      expect((await stage.act(result.job_id, "apply")).applied).toEqual([path]);
      expect(stage.repo.read(path)).toBe("export default 2;\n");
    }
  },
);

const LINES = "one\ntwo\nthree\nfour\nfive\nsix\n";

test("apply merges, refuses a real conflict whole, and can be undone", async () => {
  const steps = [run("git status --short"), edit("lines.txt", "one", "ONE"), fixSum, finish()];
  const { delegate, act, repo, told } = await serve(steps);
  repo.write({ "lines.txt": LINES });
  const { job_id, next } = await delegate({ objective: "Edit.", ...ISOLATED });
  expect(told(2)).not.toMatch(/does not exist/);
  expect(next).toContain('"action":"apply"');
  expect((await act(job_id, "undo")).error.code).toBe("WRONG_STATE");

  repo.write({ "lines.txt": LINES.replace("one", "uno") });
  expect(await act(job_id, "apply")).toMatchObject({ state: "unapplied", applied: [], conflicts: ["lines.txt"] });
  expect(repo.read("src/sum.js")).toBe(BROKEN_SUM);
  const mine = LINES.replace("six", "seis");
  repo.write({ "lines.txt": mine });
  expect(await act(job_id, "apply")).toMatchObject({ state: "applied", conflicts: [] });
  expect(repo.read("lines.txt")).toBe(mine.replace("one", "ONE"));
  expect((await act(job_id, "apply")).error.code).toBe("WRONG_STATE");
  await act(job_id, "undo");
  expect(["lines.txt", "src/sum.js"].map(repo.read)).toEqual([mine, BROKEN_SUM]);
});

test("a follow-up of an unapplied job builds on it, and applying it applies both", async () => {
  const { delegate, act, job, repo, script } = await serve([fixSum, finish()]);
  const first = await delegate({ objective: "Fix.", ...ISOLATED });
  script([edit("src/sum.js", "a + b", "b + a"), finish()]);
  const second = await delegate({ objective: "Swap.", resume: first.job_id });
  expect(second.diff).toContain(`-${FIXED_SUM}`);
  await act(second.job_id, "apply");
  expect(repo.read("src/sum.js")).toContain("b + a");
  expect((await job({ job_id: first.job_id })).state).toBe("applied");
});

test("discard drops the changes for good, and a follow-up is told", async () => {
  const { delegate, act, repo, told } = await serve([fixSum, finish()]);
  const { job_id } = await delegate({ objective: "Fix.", ...ISOLATED });
  expect((await act(job_id, "discard")).state).toBe("discarded");
  expect((await act(job_id, "apply")).error.code).toBe("WRONG_STATE");
  expect(repo.read("src/sum.js")).toBe(BROKEN_SUM);
  await delegate({ objective: "Why?", mode: "read_only", resume: job_id });
  expect(told(-1)).toMatch(/Changed since your last turn.*\n- src\/sum\.js/);
});

test("a job cannot be discarded from under the follow-up that builds on it", async () => {
  const { delegate, act, script } = await serve([fixSum, finish()]);
  const first = await delegate({ objective: "Fix.", ...ISOLATED });
  script([edit("README.md", "Sum", "Adds"), finish({ status: "partial" })]);
  const second = await delegate({ objective: "Describe it.", resume: first.job_id });
  expect(second).toMatchObject({ status: "partial", state: "unapplied" });
  expect(second.next).toBeUndefined();
  expect(second.warnings).toContainEqual(expect.stringContaining(`leaves out: ${first.job_id} (completed)`));
  expect((await act(first.job_id, "discard")).error.message).toContain(second.job_id);
  expect((await act(second.job_id, "discard")).message).toContain(`${first.job_id} are still unapplied`);
  expect((await act(first.job_id, "discard")).state).toBe("discarded");
});

test("a question between two follow-ups does not hide that the first is unapplied", async () => {
  const { delegate } = await serve([fixSum, finish()]);
  const first = await delegate({ objective: "Fix sum.", mode: "write", isolation: "copy" });
  const { job_id } = await delegate({ objective: "Why?", mode: "read_only", resume: first.job_id });
  expect(await delegate({ objective: "Go on.", mode: "write", isolation: "none", resume: job_id })).toMatchObject({
    status: "blocked",
    reason: expect.stringContaining(`Apply or discard ${first.job_id}`),
  });
});

test.each(["auto", "mirror"])("an isolated job's check sees the folders that apply leaves (%s)", async (layer) => {
  const files = { "deleted/a": "a", "emptied/a": "a", "remade/a": "a" };
  const steps = [remove("deleted"), remove("emptied/a"), run("rm -r remade && mkdir remade"), finish()];
  const stage = await serve(steps, { files, env: { DEEPSEEK_MCP_LAYER: layer } });
  const verification = ["test ! -d deleted && test -d emptied && test -d remade"];
  const { status, job_id } = await stage.delegate({ objective: "Remove the old files.", ...ISOLATED, verification });
  expect(status).toBe("completed");
  await stage.act(job_id, "apply");
  expect(["deleted", "emptied", "remade"].filter((name) => existsSync(join(stage.repo.root, name)))).toEqual([
    "emptied",
    "remade",
  ]);
});
