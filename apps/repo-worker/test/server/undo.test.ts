import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BROKEN_SUM, FIXED_SUM, SUM_PROJECT } from "../support/project.js";
import { serve } from "../support/stage.js";
import { edit, finish, fixSum, gate, run, write } from "../support/steps.js";

const WRITE = { objective: "Change things.", mode: "write" };
const SCRIBBLE = `import fs from "node:fs";
fs.appendFileSync("src/отчёт 1.txt", "more\\n"); fs.writeFileSync("src/dev.sqlite", "wiped"); fs.appendFileSync("README.md", "x");`;

test("undo restores what tools and commands changed, after a restart, and redo puts it back", async () => {
  const files = { ...SUM_PROJECT, "x.js": SCRIBBLE, "src/отчёт 1.txt": "one\n", "src/dev.sqlite": "rows" };
  const { delegate, repo, start } = await serve([fixSum, write("src/a/b.js", "b"), run("node x.js"), finish()], {
    files,
  });
  repo.write({ "src/отчёт 1.txt": "dirty\n" });
  const index = () => readFileSync(join(repo.root, ".git/index"));
  const indexBefore = index();
  const { job_id, changed_by_commands } = await delegate({ ...WRITE, scope: ["src"] });
  expect(changed_by_commands).toEqual(["src/отчёт 1.txt"]);

  const later = await start({ env: { DEEPSEEK_API_KEY: undefined } });
  expect(await later.act(job_id, "undo")).toMatchObject({ conflicts: [] });
  expect(["src/sum.js", "src/отчёт 1.txt", "src/dev.sqlite", "README.md"].map(repo.read)).toEqual([
    BROKEN_SUM,
    "dirty\n",
    "rows",
    "# Sum\n",
  ]);
  expect(repo.has("src/a")).toBe(false);
  expect((await later.job({ job_id })).state).toBe("undone");
  await later.act(job_id, "redo");
  expect(["src/sum.js", "src/a/b.js", "src/отчёт 1.txt"].map(repo.read)).toEqual([FIXED_SUM, "b", "dirty\nmore\n"]);
  expect(index()).toEqual(indexBefore);
});

test("a file that the user edited since is a conflict, and their other work is not the job's", async () => {
  const pause = gate();
  const { delegate, act, repo } = await serve([fixSum, edit("README.md", "Sum", "Job"), pause]);
  const pending = delegate(WRITE);
  await pause.reached;
  repo.write({ "mine.txt": "during" });
  pause.open();
  const { job_id, created_files } = await pending;
  expect(created_files).toEqual([]);
  repo.write({ "README.md": "# Mine\n" });
  expect(await act(job_id, "undo")).toMatchObject({ restored: ["src/sum.js"], conflicts: ["README.md"] });
  expect(["README.md", "mine.txt"].map(repo.read)).toEqual(["# Mine\n", "during"]);
});

test("a long diff is paged, whole or for one path, and git can reverse it", async () => {
  const long = Array.from({ length: 3000 }, (_, n) => `line ${n} 😀\n`).join("");
  const { delegate, job, repo, home } = await serve([fixSum, write("long.txt", long), finish()]);
  const { job_id, diff } = await delegate(WRITE);
  expect(diff).toBeUndefined();
  expect(await job({ job_id, view: "diff", path: "src/sum.js" })).toMatchObject({
    eof: true,
    text: expect.not.stringContaining("long.txt"),
  });
  expect((await job({ job_id, view: "diff", path: "README.md" })).error.code).toBe("PATH_UNCHANGED");
  expect((await job({ job_id, view: "diff", offset: 9e9 })).error.code).toBe("INVALID_READ");
  let patch = "";
  for (let offset = 0; offset !== null; ) {
    const page = await job({ job_id, view: "diff", offset });
    patch += page.text;
    offset = page.next_offset;
  }
  home.write({ patch });
  repo.git("apply", "--reverse", join(home.root, "patch"));
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a server for another project can neither see nor undo a job", async () => {
  const { delegate, start, home, repo } = await serve([fixSum, finish()]);
  const { job_id } = await delegate(WRITE);
  home.write({ "other/package.json": "{}" });
  const other = await start({ cwd: join(home.root, "other") });
  expect(await other.job({})).toEqual({ jobs: [] });
  expect((await other.act(job_id, "undo")).error.message).toContain(repo.root);
  expect((await other.job({ job_id: "../../x" })).error.code).toBe("JOB_NOT_FOUND");
  expect(repo.read("src/sum.js")).toBe(FIXED_SUM);
});

test("an undo that finds every file already restored by name leaves the job undone", async () => {
  const { delegate, act } = await serve([fixSum, finish()]);
  const { job_id } = await delegate(WRITE);
  expect((await act(job_id, "undo", { paths: ["src"] })).state).toBe("partly_undone");
  expect(await act(job_id, "undo")).toMatchObject({ state: "undone", restored: [] });
});

test.each(["none", "copy"])("a source folder named venv lands like any other (isolation: %s)", async (isolation) => {
  const files = {
    "x.mjs": 'import fs from "node:fs"; fs.writeFileSync("src/venv/new.py", "");',
    "src/venv/a.py": "a",
  };
  const { delegate } = await serve([edit("src/venv/a.py", "a", "b"), run("node x.mjs"), finish()], {
    files,
    git: false,
  });
  const result = await delegate({ ...WRITE, isolation });
  expect(result).toMatchObject({ changed_files: ["src/venv/a.py"], created_files: ["src/venv/new.py"] });
});
