import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { toolDefinition } from "@understudy/agent-loop";
import { createPathPolicy } from "@understudy/policy";
import { expect, test } from "vitest";
import { createRunTool } from "../../src/commands/index.js";
import { API_KEY, CONFINING, commitAll, describeEach, makeFolder, openRunner, read } from "./fixtures.js";

const ECHO = { "sub/echo.js": "console.log(require('path').basename(process.cwd()), process.argv.slice(2).join('|'))" };

test("without confinement a string is split into words, and no word is ever read by a shell", async () => {
  const { run, runner } = await openRunner("none", makeFolder(ECHO));
  expect(await run("cd sub && node echo.js 'a b' 2>&1")).toMatchObject({ workdir: "sub", output: "sub a b\n" });
  expect((await run(["node", "echo.js", "$(id)", "*", "", "a\nb"], { workdir: "sub" })).output).toBe(
    "sub $(id)|*||a\nb\n",
  );
  const refusal = { ok: false, code: "program_not_allowed", message: expect.stringMatching(/^Refused/) };
  expect(await runner.run({ command: "cat a" })).toEqual(refusal);
});

test.for([
  [{ command: "node to-secret.js" }, "secret_path"],
  [{ command: "node outside/a.js" }, "outside_workspace"],
  [{ command: "node a.js", workdir: "outside" }, "outside_workspace"],
  [{ command: "node a.js", workdir: "absent" }, "not_a_folder"],
  [{ command: "ruff check" }, "program_not_found"],
])("%j fails as %s", async ([request, code]) => {
  const root = makeFolder({ ".env": "" });
  symlinkSync(".env", join(root, "to-secret.js"));
  symlinkSync(makeFolder({ "a.js": "" }), join(root, "outside"));
  const PATH = makeFolder();
  symlinkSync(process.execPath, join(PATH, "node"));
  const { runner } = await openRunner("none", root, { env: { PATH } });
  expect(await runner.run(request)).toMatchObject({ ok: false, code });
});

test("a project's own tool is found by name, but never stands in for git", async () => {
  const tool = "#!/bin/sh\necho local\n";
  const root = makeFolder({ "node_modules/.bin/mocha": tool, ".venv/bin/git": tool, ".venv/pyvenv.cfg": "" });
  const { runner, run } = await openRunner("none", root, { env: { PATH: makeFolder() } });
  expect((await run("mocha")).output).toBe("local\n");
  expect(await runner.run({ command: "git status" })).toMatchObject({ code: "program_not_found" });
});

test("a workspace that has gone gives a failure", async () => {
  const root = makeFolder();
  const { runner } = await openRunner("none", root);
  rmSync(root, { recursive: true });
  expect(await runner.run({ command: "node --version" })).toMatchObject({ ok: false });
});

test("Run's definition is small", async () => {
  const definition = toolDefinition(createRunTool((await openRunner("none", makeFolder())).runner));
  expect(JSON.stringify({ type: "function", function: definition }).length).toBeLessThanOrEqual(450);
});

test("Run masks what it shows, and marks a timeout as an error", async () => {
  const root = makeFolder({ ...ECHO, "wait.js": "setTimeout(() => {}, 100_000)" });
  const { runner, call } = await openRunner("none", root);
  const input = { command: ["node", "echo.js", API_KEY], workdir: "sub" };
  expect(createRunTool(runner).describe(input)).toMatch(/^node echo.js \[masked-secret:\w+]$/);
  const result = await call("Run", input);
  expect(result.text).toMatch(/^Exit code 0\nsub \[masked-secret:\w+]$/);
  expect(JSON.stringify(result)).not.toContain(API_KEY);
  const stopped = await call("Run", { command: "node wait.js", timeout_seconds: 0.1 });
  expect(stopped).toMatchObject({ error: "timeout", text: expect.stringMatching(/^Timed out/) });
});

describeEach(CONFINING, (name) => {
  test("close removes the scratch folder, read-only parts included", async () => {
    const { run, runner, workspace } = await openRunner(name, makeFolder());
    await run('mkdir -p "$TMPDIR/a/b"; chmod 500 "$TMPDIR/a"');
    const { folder } = runner.scratch();
    expect(existsSync(join(folder, "a"))).toBe(true);
    await workspace.close();
    expect(existsSync(folder)).toBe(false);
    expect(await runner.run({ command: "make" })).toMatchObject({ code: "closed" });
  });

  test("what is cut from long output can be read and searched", async () => {
    const { call, shell } = await openRunner(name, makeFolder(), { limits: { max_tool_output_chars: 1000 } });
    const { text } = await call("Run", { command: "seq 1 50000" });
    expect(text).toMatch(/^Exit code 0\n1\n.*\$TMPDIR\/output-1\.log.*\n50000$/s);
    expect(text.length).toBeLessThanOrEqual(1000);
    expect((await call("Read", { file_path: "$TMPDIR/output-1.log", offset: 25_000, limit: 1 })).text).toMatch(
      /25000\D+25000\n/,
    );
    expect((await call("Grep", { pattern: "^31337$", path: "$TMPDIR/output-1.log" })).text).toContain("31337");
    expect((await shell("yes", { timeoutSeconds: 0.5 })).stopped).toBe("timeout");
  });

  test("commands and the file tools share a scratch folder, outside the scope and the tree", async () => {
    const root = makeFolder({ "src/a": "" });
    const { call, run, workspace } = await openRunner(name, root, { scope: ["src"] });
    expect(await call("Write", { file_path: "$TMPDIR/try/a.txt", content: "one\n" })).not.toHaveProperty("error");
    const { output, landed } = await run('sed s/one/two/ "$TMPDIR/try/a.txt" > "$TMPDIR/b.txt"; echo "$TMPDIR/b.txt"');
    expect(landed).toEqual([]);
    expect((await call("Read", { file_path: output.trim() })).text).toContain("two");
    expect(readdirSync(root)).toEqual(["src"]);
    expect(existsSync(workspace.journalFolder)).toBe(false);
  });

  test("a link in the scratch folder leads the file tools nowhere", async () => {
    const outside = makeFolder({ "private.txt": "private" });
    const { call, shell } = await openRunner(name, makeFolder());
    await shell(`ln -s ${outside} "$TMPDIR/out"; ln -s ${outside}/private.txt "$TMPDIR/output-1.log"; seq 1 50000`);
    expect(read(outside, "private.txt")).toBe("private");
    for (const file_path of ["$TMPDIR/out/private.txt", "$TMPDIR/../x", join(outside, "private.txt")]) {
      expect(await call("Read", { file_path })).toHaveProperty("error");
    }
    expect(await call("Write", { file_path: join(outside, "new"), content: "" })).toMatchObject({
      error: "outside_workspace",
    });
  });

  test("a package reads its repository and runs from its root, and changes nothing there", async () => {
    const top = commitAll(makeFolder({ "common.txt": "common\n", ".env": "", "pkg/a.txt": "a\n" }));
    const enclosing = { root: top, paths: createPathPolicy({ scope: [] }) };
    const { call, run } = await openRunner(name, join(top, "pkg"), { enclosing });
    expect((await call("Read", { file_path: "../common.txt" })).text).toContain("common");
    expect(await call("Read", { file_path: "../.env" })).toMatchObject({ error: "secret_path" });
    expect(await call("Write", { file_path: "../new.txt", content: "" })).toMatchObject({ error: "out_of_scope" });
    expect(await run("cat common.txt | tee pkg/b.txt c.txt", { workdir: ".." })).toMatchObject({
      output: "common\n",
      landed: ["b.txt"],
      takenBack: [{ path: "../c.txt", cause: "out_of_scope" }],
    });
    expect(existsSync(join(top, "c.txt"))).toBe(false);
  });
});
