import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import ts from "typescript";
import { expect, test } from "vitest";
import { delegateSchema } from "../../apps/repo-worker/src/server/request.js";
import { BUNDLE, setStage } from "../../apps/repo-worker/test/support/stage.js";
import { finish, fixSum } from "../../apps/repo-worker/test/support/steps.js";
import { resultSchema } from "../../packages/delegation/src/index.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const pages = execFileSync("git", ["ls-files", "*.md"], { cwd: ROOT, encoding: "utf8" }).trim().split("\n");
const textOf = (page) => readFileSync(join(ROOT, page), "utf8");
const blocks = (language) =>
  pages.flatMap((page) =>
    [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map(([, code]) => ({
      page,
      code,
    })),
  );

test("every TypeScript block compiles", () => {
  // Each block is read as if it lay in a package that depends on all it imports.
  const folderFor = (page) => {
    if (/library|agent-sandbox/.test(page)) return "examples";
    return /^packages\/(base|changes|confinement|verdict)\//.test(page) ? "packages/delegation" : "bench";
  };
  const sources = new Map(
    blocks("ts").map(({ page, code }, n) => [
      join(ROOT, folderFor(page), `${page.replaceAll("/", "-")}-${n}.ts`),
      code,
    ]),
  );
  const { options } = ts.convertCompilerOptionsFromJson(JSON.parse(textOf("tsconfig.base.json")).compilerOptions, ROOT);
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => sources.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...sources.keys()], { ...options, noUnusedLocals: false }, host);
  const faults = [...sources.keys()].flatMap((path) => ts.getPreEmitDiagnostics(program, program.getSourceFile(path)));
  expect(sources.size).toBeGreaterThan(10);
  expect(ts.formatDiagnostics(faults, host)).toBe("");
});

test("every JSON block parses, and those that show a request or a result fit the schema", () => {
  const values = blocks("json").map(({ code }) => JSON.parse(code));
  const requests = values.filter((value) => "objective" in value);
  const results = values.filter((value) => "changed_files" in value);
  expect(Math.min(requests.length, results.length)).toBeGreaterThan(0);
  for (const request of requests) expect(delegateSchema.safeParse(request).error).toBeUndefined();
  for (const result of results) expect(resultSchema.partial().strict().safeParse(result).error).toBeUndefined();
});

test("every command line of the two programs runs", async () => {
  const page = { title: "Guide", content: "## File system flags\n\nSome text.\n\n".repeat(1000) };
  const stage = await setStage({
    simulator: { web: { pages: () => page, search: [{ url: "https://example.com/" }] } },
  });
  const programs = { "deepseek-repo-mcp": BUNDLE, "deepseek-search-mcp": join(ROOT, "apps/search/dist/main.js") };
  // eval needs a history, and has tests of its own.
  const lines = blocks("sh").flatMap(({ code }) => code.match(/^deepseek-(repo|search)-mcp (?!eval ).*/gm) ?? []);
  expect(lines.length).toBeGreaterThan(4);
  stage.script([fixSum, finish()]);
  const { job_id } = JSON.parse((await stage.cli(["run", "Fix.", "--mode", "write", "--json"])).stdout);
  const env = stage.environment({ DS_BASE_URL: stage.sim.url });
  const options = { cwd: stage.repo.root, env, extendEnv: false, reject: false };
  const fetched = await execa(
    "node",
    [programs["deepseek-search-mcp"], "fetch", "https://example.com", "--json"],
    options,
  );
  const { result_id } = JSON.parse(fetched.stdout)._result;
  for (const line of new Set(lines)) {
    stage.repo.git("checkout", ".");
    if (/ (undo|diff|try) /.test(line)) {
      stage.script([fixSum, finish()]);
      await stage.cli(["run", "Fix.", "--mode", "write"]);
    }
    stage.script([fixSum, finish()]);
    const command = line
      .replace(/^\S+/, (name) => `node "${programs[name]}"`)
      .replace("<job_id>", job_id)
      .replace("RESULT_ID", result_id);
    const ran = await execa(command, { ...options, shell: true });
    expect(ran.exitCode, `${line}\n${ran.stderr}`).toBe(0);
  }
});

test("every relative link leads to a file", () => {
  const broken = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(ROOT, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
});
