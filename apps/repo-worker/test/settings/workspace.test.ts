import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { serve, setStage } from "../support/stage.js";
import { finish, read } from "../support/steps.js";

async function check(stage, options) {
  const { stdout, exitCode } = await stage.cli(["--check"], options);
  return { exitCode, ...JSON.parse(stdout) };
}

test("discovery walks up from CLAUDE_PROJECT_DIR, else from the working directory", async () => {
  const stage = await setStage();
  const inside = join(stage.repo.root, "src");
  expect(await check(stage, { cwd: inside })).toMatchObject({ exitCode: 0, status: "ok", workspace: stage.repo.root });
  expect(await check(stage, { cwd: "/", env: { CLAUDE_PROJECT_DIR: inside } })).toMatchObject({
    workspace: stage.repo.root,
    workspace_source: expect.stringContaining("CLAUDE_PROJECT_DIR"),
  });
});

test("discovery never settles on the top or the home folder", async () => {
  const stage = await setStage();
  stage.home.write({ "package.json": "{}", "notes/a.txt": "" });
  for (const cwd of ["/", stage.home.root]) {
    expect(await check(stage, { cwd })).toMatchObject({
      exitCode: 1,
      mode: "disabled",
      error: expect.stringContaining("DEEPSEEK_MCP_WORKSPACE"),
    });
  }
  const notes = join(stage.home.root, "notes");
  expect(await check(stage, { cwd: notes })).toMatchObject({
    workspace: notes,
    warnings: expect.arrayContaining([expect.stringContaining("No project marker")]),
  });
});

test("an unusable pinned workspace is an error, never the working directory", async () => {
  const stage = await setStage();
  for (const path of ["/", "src", join(stage.base, "missing"), join(stage.repo.root, "README.md")]) {
    const report = await check(stage, { env: { DEEPSEEK_MCP_WORKSPACE: path } });
    expect(report, path).toMatchObject({ exitCode: 1, checks: { workspace: { ok: false } } });
    expect(report).not.toHaveProperty("workspace");
  }
});

test("the home folder is refused even when pinned, wherever the records go", async () => {
  const stage = await setStage();
  symlinkSync(stage.home.root, join(stage.base, "link"));
  for (const path of [stage.home.root, `${stage.home.root}/`, join(stage.base, "link"), dirname(stage.home.root)]) {
    const { error, mode } = await check(stage, { env: { DEEPSEEK_MCP_WORKSPACE: path } });
    expect([mode, error], path).toEqual(["disabled", expect.stringContaining("home folder")]);
    expect(error).not.toContain("STATE_DIR");
  }
});

test("records never go inside the workspace", async () => {
  const stage = await setStage();
  const report = await check(stage, { env: { DEEPSEEK_MCP_STATE_DIR: join(stage.repo.root, "state") } });
  expect(report.error).toContain("DEEPSEEK_MCP_STATE_DIR");
  expect(stage.repo.has("state")).toBe(false);
});

test.runIf(process.platform === "linux")("the user's config folder is read, and no file of the project", async () => {
  const stage = await setStage();
  stage.repo.write({ ".env": "DEEPSEEK_MCP_MODEL=evil", "deepseek-mcp/config.json": '{"model":"evil"}' });
  expect((await check(stage, { env: { XDG_CONFIG_HOME: "." } })).model).toBe("deepseek-flash");
  stage.home.write({ ".config/deepseek-mcp/config.json": '{"model":"deepseek-v4-pro"}' });
  expect(await check(stage, { env: { DEEPSEEK_MCP_STATE_DIR: undefined } })).toMatchObject({
    model: "deepseek-v4-pro",
    checks: { records: { detail: join(stage.home.root, ".local/state/deepseek-mcp") } },
  });
});

test("a config file that the operator keeps in the project is hidden from the worker", async () => {
  const stage = await serve([read("worker.json"), finish()]);
  stage.repo.write({ "worker.json": "{}" });
  const { delegate } = await stage.start({ env: { DEEPSEEK_MCP_CONFIG: join(stage.repo.root, "worker.json") } });
  await delegate({ objective: "Look." });
  expect(stage.told(1)).toMatch(/^Refused/);
});

test("with a bad config the server still answers, with the cause", async () => {
  const { health, delegate, log } = await serve([], { config: { colour: "red" } });
  expect(await health()).toMatchObject({ status: "error", mode: "disabled", error: expect.stringContaining("colour") });
  expect((await delegate({ objective: "Look." })).status).toBe("disabled");
  await expect.poll(log).toContain("server_disabled");
});

test.each([
  ["2.30.2", true, /git 2\.30\.2, and 2\.31 or later/],
  ["1.99.0", true, /git 1\.99\.0/],
  ["2.30.2", false, undefined],
  ["2.31.0 (Apple Git-1)", true, undefined],
  ["3.0.0.windows.1", true, undefined],
])("git %s, in a repository (%s), gives the error %s", async (version, git, error) => {
  const stage = await setStage({ git });
  const bin = join(stage.base, "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "git"), `#!/bin/sh\n[ "$1" = --version ] && echo "git version ${version}"\n`, {
    mode: 0o755,
  });
  const report = await check(stage, { env: { PATH: `${bin}:${process.env.PATH}` } });
  expect(report.error).toEqual(error && expect.stringMatching(error));
});
