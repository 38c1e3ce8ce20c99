import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createRunTool } from "../../src/commands/index.js";
import {
  CONFINING,
  commitAll,
  describeEach,
  git,
  makeFolder,
  openRunner,
  read,
  SECRET,
  writeFiles,
} from "./fixtures.js";

const RED = { "red.js": 'console.log("1 failed"); process.exitCode = 3' };

describeEach(CONFINING, (name) => {
  test("pipes, loops, globs, here-documents and inline code run", async () => {
    const root = makeFolder({ "src/a.txt": "one\n", "src/b.txt": "two\n" });
    const { run } = await openRunner(name, root);
    const script = [
      "cat > $TMPDIR/upper.js <<'END'",
      'console.log(require("fs").readFileSync(0, "utf8").toUpperCase().trim())',
      "END",
      'for f in src/*.txt; do node $TMPDIR/upper.js < "$f"; done | sort -r | tr "\\n" " "',
      "find src -name 'a.*' | xargs sed -i s/one/three/ && WORD=four node -p process.env.WORD",
    ].join("\n");
    expect(await run(script)).toMatchObject({ exitCode: 0, output: "TWO ONE four\n", argv: [script] });
    expect(read(root, "src/a.txt")).toBe("three\n");
  });

  test("a refusal anywhere in a script keeps all of it from running", async () => {
    const root = makeFolder({ a: "before" });
    const refusal = await (await openRunner(name, root)).runner.run({
      command: "echo after > a; timeout 5 npm install",
    });
    expect(refusal).toMatchObject({ ok: false, code: "subcommand_not_allowed" });
    expect(read(root, "a")).toBe("before");
  });

  test("a check is red behind a pipe, and runs both sides of && in an array", async () => {
    const { run } = await openRunner(name, makeFolder(RED));
    expect((await run("node red.js | tail -1")).exitCode).toBe(0);
    expect(await run("node red.js | tail -1", { isCheck: true })).toMatchObject({ exitCode: 3, output: "1 failed\n" });
    expect((await run(["node", "--version", "&&", "node", "red.js"], { isCheck: true })).exitCode).toBe(3);
  });

  test("the project's installed tools are found by name, also after cd and behind a wrapper", async () => {
    const tool = (word) => `#!/bin/sh\necho ${word}\n`;
    const root = makeFolder({ "node_modules/.bin/mocha": tool("top"), "web/node_modules/.bin/own-tool": tool("web") });
    const { run } = await openRunner(name, root);
    expect((await run("cd web; own-tool | cat; mocha")).output).toBe("web\ntop\n");
    expect((await run("timeout 60 mocha", { workdir: "web" })).output).toBe("top\n");
    expect((await run("own-tool", { workdir: "web" })).output).toBe("web\n");
  });

  test("piped git shows no secret file, present or past", async () => {
    const root = commitAll(makeFolder({ ".env": `A=${SECRET}\n`, "old.pem": `${SECRET}\n`, "a.txt": "first\n" }));
    git(root, "rm", "old.pem");
    commitAll(writeFiles(root, { "a.txt": "second\n" }));
    const { run } = await openRunner(name, root);
    for (const script of [
      "git log -p | cat",
      "git rev-list HEAD | xargs git show",
      "for f in $(git ls-tree --name-only HEAD~1); do git show HEAD~1:$f; done",
    ]) {
      const { output } = await run(script);
      expect(output).toContain("first");
      expect(output).not.toContain(SECRET);
    }
  });

  test("the confinement keeps what lies outside, and a link to a secret is refused", async () => {
    const outside = makeFolder({ "notes.txt": SECRET });
    const root = makeFolder({ ".env": SECRET });
    symlinkSync(".env", join(root, "alias"));
    const { run, runner } = await openRunner(name, root);
    expect((await run(`cat ${outside}/notes.txt .e* | cat`)).output).not.toContain(SECRET);
    expect(await runner.run({ command: "cat alias | wc" })).toMatchObject({ code: "secret_path" });
    expect((await run("pwd", { workdir: "/usr" })).output).toBe("/usr\n");
  });

  test.for([
    ["commands.strict", name, { strict: true }],
    ["no confinement", "none", {}],
  ])("with %s there is no shell, and Run says so", async ([, backEnd, options]) => {
    const { runner } = await openRunner(backEnd, makeFolder(RED), { options });
    expect(await runner.run({ command: "node red.js | tail" })).toMatchObject({ code: "shell_syntax" });
    expect(createRunTool(runner).description).toContain("No shell");
    expect(createRunTool((await openRunner(name, makeFolder())).runner).description).toContain("Run shell commands");
  });
});

describeEach(CONFINING, (name) => {
  test.each(["t.env", ".github/workflows/ci.yml"])("a script that names %s is refused whole", async (path) => {
    const root = commitAll(makeFolder({ a: "a\n" }));
    const { text } = await (await openRunner(name, root)).call("Run", { command: `echo b > a\necho > ${path}` });
    expect(text).toMatch(/^Refused: .* No part of the script ran\.$/);
    expect(text).toContain(path);
    expect(read(root, "a")).toBe("a\n");
  });

  test("git names its remotes and plain settings, without their credentials", async () => {
    const root = commitAll(makeFolder({ a: "" }));
    git(root, "remote", "add", "origin", "https://fakelogin@example.invalid/a.git");
    git(root, "remote", "add", "query", "https://example.invalid/b.git?k=fakequery");
    git(root, "remote", "add", "ssh", "ssh://me:fakeword@example.invalid/c.git");
    const { run } = await openRunner(name, root);
    const { output } = await run("git remote -v && git remote get-url query && git config --get remote.ssh.url");
    expect(output).toContain("origin\thttps://example.invalid/a.git (fetch)");
    expect(output).not.toContain("fake");
    expect((await run("git config remote.origin.url")).output).toBe("https://example.invalid/a.git\n");
  });
});
