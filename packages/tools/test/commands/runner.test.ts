import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { callTool, toolDefinition } from "@understudy/agent-loop";
import { MASK } from "@understudy/policy";
import { expect, test } from "vitest";
import { createRunTool } from "../../src/commands/index.js";
import { API_KEY, CONFINING, describeEach, makeFolder, openRunner } from "../confinement/fixtures.js";

const ECHO = { "sub/echo.js": "console.log(require('path').basename(process.cwd()), process.argv.slice(2).join('|'))" };

test("a string is split into words, and no word is ever read by a shell", async () => {
  const { run } = openRunner("none", makeFolder(ECHO));
  expect(await run("cd sub && node echo.js 'a b' 2>&1")).toMatchObject({ workdir: "sub", output: "sub a b\n" });
  expect((await run(["node", "echo.js", "$(id)", "*", "", "a\nb"], { workdir: "sub" })).output).toBe(
    "sub $(id)|*||a\nb\n",
  );
});

test("a refused command is neither run nor recorded", async () => {
  const recorder = { beforeCommand: () => expect.unreachable() };
  const { runner } = openRunner("none", makeFolder(), { recorder });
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
  const root = makeFolder({ ".env": "", "bin/ruff": "#!/bin/sh\n" });
  symlinkSync(".env", join(root, "to-secret.js"));
  symlinkSync(makeFolder({ "a.js": "" }), join(root, "outside"));
  const { runner } = openRunner("none", root, { env: { PATH: join(root, "bin") } });
  expect(await runner.run(request)).toMatchObject({ ok: false, code });
});

test("a project's own tool is found by name, but never stands in for git", async () => {
  const tool = "#!/bin/sh\necho local\n";
  const root = makeFolder({ "node_modules/.bin/mocha": tool, ".venv/bin/git": tool, ".venv/pyvenv.cfg": "" });
  const { runner, run } = openRunner("none", root, { env: { PATH: makeFolder() } });
  expect((await run("mocha")).output).toBe("local\n");
  expect(await runner.run({ command: "git status" })).toMatchObject({ code: "program_not_found" });
});

test("the recorder can stop a command", async () => {
  const failure = { ok: false, code: "disk_full", message: "No room for a snapshot." };
  const root = makeFolder({ "a.js": 'require("fs").writeFileSync("ran", "")' });
  const { runner } = openRunner("none", root, { recorder: { beforeCommand: async () => failure } });
  expect(await runner.run({ command: "node a.js" })).toEqual(failure);
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("a workspace that has gone gives a failure", async () => {
  const root = makeFolder();
  const { runner } = openRunner("none", root);
  rmSync(root, { recursive: true });
  expect(await runner.run({ command: "node --version" })).toMatchObject({ ok: false, code: "not_a_folder" });
});

test("Run's definition is small", () => {
  const definition = toolDefinition(createRunTool(openRunner("none", makeFolder()).runner));
  expect(JSON.stringify({ type: "function", function: definition }).length).toBeLessThanOrEqual(450);
});

test("Run masks what it shows, and marks a timeout as an error", async () => {
  const root = makeFolder({ ...ECHO, "wait.js": "setTimeout(() => {}, 100_000)" });
  const tool = createRunTool(openRunner("none", root).runner);
  const input = { command: ["node", "echo.js", API_KEY], workdir: "sub" };
  expect(tool.describe(input)).toBe(`node echo.js ${MASK}`);
  const result = await callTool(tool, JSON.stringify(input), {});
  expect(result.text).toBe(`Exit code 0\nsub ${MASK}`);
  expect(JSON.stringify(result)).not.toContain(API_KEY);
  const stopped = await tool.execute({ command: "node wait.js", timeout_seconds: 0.1 }, {});
  expect(stopped).toMatchObject({ error: "timeout", text: expect.stringMatching(/^Timed out/) });
});

describeEach(CONFINING, (name) => {
  test("the recorder sees neither placeholders nor protected files", async () => {
    const root = makeFolder();
    const seen = [];
    const look = async () => void seen.push(readdirSync(root).sort());
    const { node } = openRunner(name, root, { recorder: { beforeCommand: look, afterCommand: look } });
    await node('fs.writeFileSync("made", ""); fs.writeFileSync(".mcp.json", "")');
    expect(seen).toEqual([["script.cjs"], ["made", "script.cjs"]]);
  });

  test("close removes the scratch folder, read-only parts included", async () => {
    const { shell, runner } = openRunner(name, makeFolder());
    const { output } = await shell('mkdir -p ~/a/b; chmod 500 ~/a; echo "$HOME"');
    expect(existsSync(output.trim())).toBe(true);
    await runner.close();
    expect(existsSync(output.trim())).toBe(false);
    expect(await runner.run({ command: "make" })).toMatchObject({ code: "closed" });
  });

  test("long output keeps both ends within the limit, and endless output ends with the timeout", async () => {
    const root = makeFolder({
      ".env": "",
      "a.js": 'console.log("first" + "y\\n".repeat(5e6) + "last"); process.exitCode = 1',
    });
    const { runner, shell } = openRunner(name, root, { maxOutputChars: 1000 });
    const { text } = await createRunTool(runner).execute({ command: "node a.js" }, {});
    expect(text).toMatch(/^Exit code 1\nfirsty\n.*omitted.*\nlast\n\[Sandbox hid/s);
    expect(text.length).toBeLessThanOrEqual(1000);
    expect((await shell("yes", { timeoutSeconds: 0.5 })).stopped).toBe("timeout");
  });

  test("allow_unsafe_shell runs shell syntax inside the confinement, and Run says what was hidden", async () => {
    const root = makeFolder({
      ".env": "fake-value",
      "a.js": 'console.log("got", require("fs").readSync(require("fs").openSync(".env"), Buffer.alloc(9)))',
    });
    const tool = createRunTool(openRunner(name, root, { options: { allow_unsafe_shell: true } }).runner);
    const { text } = await tool.execute({ command: "node --version > v.txt; node a.js && node absent.js" }, {});
    expect(existsSync(join(root, "v.txt"))).toBe(true);
    expect(text).not.toContain("got 9");
    expect(text).toContain("[Sandbox hid the secret file .env; the operator's tools.secret_path_exceptions allows it]");
  });
});
