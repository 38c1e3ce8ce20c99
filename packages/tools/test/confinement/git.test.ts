import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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

function repositoryWithSecrets() {
  const root = commitAll(makeFolder({ ".env": `A=${SECRET}\n`, "certs/a.pem": SECRET, "app.js": "first\n" }));
  return commitAll(writeFiles(root, { ".env": `B=${SECRET}\n`, "app.js": "second\n" }));
}

describeEach([...CONFINING, "none"], (name) => {
  test("git shows history and changes, but never a tracked secret", async () => {
    const root = writeFiles(repositoryWithSecrets(), { ".env": `C=${SECRET}\n`, "app.js": "third\n" });
    const { run, runner } = openRunner(name, root);
    const shown = {
      show: "+second",
      diff: "+third",
      "diff HEAD~1": "-first",
      "log -p": "+first",
      "grep -e = -e ir": "third",
    };
    for (const [words, expected] of Object.entries(shown)) {
      const { output, argv } = await run(`git ${words}`);
      expect(output).toContain(expected);
      expect(output).not.toContain(SECRET);
      expect(argv).toEqual(["git", ...words.split(" ")]);
    }
    const blob = git(root, "rev-parse", "HEAD:.env").trim();
    const asked = [
      "show HEAD:.env",
      `show ${blob}`,
      `cat-file -p ${blob}`,
      "blame .env",
      "diff HEAD~1:certs HEAD^{tree}",
    ];
    for (const words of asked)
      expect(JSON.stringify(await runner.run({ command: `git ${words}` }))).not.toContain(SECRET);
  });

  test("git status is clean, and git's files are left as they were", async () => {
    const root = repositoryWithSecrets();
    const [before, index] = [readdirSync(root), read(root, ".git/index")];
    const { run } = openRunner(name, root);
    expect(await run("git status --short")).toMatchObject({ exitCode: 0, output: "" });
    expect((await run("git status")).output).toContain("nothing to commit");
    expect([readdirSync(root), read(root, ".git/index")]).toEqual([before, index]);
  });

  test("git runs no filter that the repository names", async () => {
    const root = commitAll(makeFolder({ ".gitattributes": "*.js filter=f\n", "a.js": "one\n" }));
    git(root, "config", "filter.f.clean", "echo >filtered; cat");
    writeFiles(root, { "a.js": "two\n" });
    expect((await openRunner(name, root).run("git diff")).output).toContain("+two");
    expect(existsSync(join(root, "filtered"))).toBe(false);
  });
});

describeEach(CONFINING, (name) => {
  test("tokens in git's settings are hidden, and git still works", async () => {
    const root = repositoryWithSecrets();
    git(root, "remote", "add", "origin", `https://${SECRET}@example.invalid/a.git`);
    git(root, "config", "http.extraHeader", `Authorization: ${SECRET}`);
    writeFiles(root, { ".git/modules/a/b/HEAD": "", ".git/modules/a/b/config": `[github]\n\ttoken = ${SECRET}\n` });
    const { run, shell } = openRunner(name, root);
    expect(await run("git status --short --branch")).toMatchObject({ exitCode: 0, output: "## main\n" });
    expect((await run("git log --format=%s")).output).toBe("Save\nSave\n");
    const { output } = await shell("git rev-list --count HEAD; cat .git/config .git/modules/a/b/config; git config -l");
    expect(output).toMatch(/^2\n/);
    expect(output).not.toContain(SECRET);
  });

  test("a test can make and use a repository of its own", async () => {
    const root = repositoryWithSecrets();
    git(root, "config", "http.extraHeader", SECRET);
    const { output } = await openRunner(name, root).shell(
      'cd "$TMPDIR"; git init -q r 2>/dev/null; cd r; git -c user.name=a -c user.email=a@b commit -q --allow-empty -m Own; git log --format=%s',
    );
    expect(output).toBe("Own\n");
  });

  test("a linked worktree reaches its repository's data, read-only, and none of its files", async () => {
    const main = writeFiles(repositoryWithSecrets(), { "private.txt": SECRET });
    git(main, "config", "http.extraHeader", SECRET);
    const root = join(makeFolder(), "linked");
    git(main, "worktree", "add", root);
    const pointer = read(root, ".git");
    const { run, shell } = openRunner(name, root);
    expect(await run("git status --short --branch")).toMatchObject({ exitCode: 0, output: "## linked\n" });
    const { output } = await shell(`cat ${main}/private.txt ${main}/.git/config; echo >.git; echo >${main}/.git/new`);
    expect(output).not.toContain(SECRET);
    expect([read(root, ".git"), existsSync(join(main, ".git/new"))]).toEqual([pointer, false]);
  });

  test("a sub-folder reads the repository around it, without its secrets, and cannot write it", async () => {
    const top = writeFiles(repositoryWithSecrets(), { "pkg/a.js": "", "other/.env.local": SECRET });
    const { run, shell } = openRunner(name, join(top, "pkg"));
    expect((await run("git log --format=%s")).output).toBe("Save\nSave\n");
    const { output } = await shell("cat ../app.js ../.env ../other/.env.local; echo >../app.js");
    expect(output).toMatch(/^second\n/);
    expect(output).not.toContain(SECRET);
    expect(read(top, "app.js")).toBe("second\n");
  });

  test("a home folder that is a repository does not count as the project around a workspace", async () => {
    const home = commitAll(makeFolder({ "notes.txt": SECRET, "app/a": "" }));
    const { shell } = openRunner(name, join(home, "app"), { env: { ...process.env, HOME: home } });
    expect((await shell("cat ../notes.txt")).output).not.toContain(SECRET);
  });
});
