import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  ALL,
  CONFINING,
  commitAll,
  describeEach,
  git,
  makeFolder,
  openJob,
  read,
  SECRET,
  writeFiles,
} from "./fixtures.js";

function repositoryWithSecrets() {
  const root = commitAll(makeFolder({ ".gitignore": ".env\n", ".env": `A=${SECRET}\n`, "app.js": "first\n" }));
  return commitAll(writeFiles(root, { "app.js": "second\n" }));
}

describeEach(ALL, (name) => {
  test("git shows history, and the user's and the layer's changes", async () => {
    const root = writeFiles(repositoryWithSecrets(), { "app.js": "third\n" });
    const { shell } = openJob(name, root);
    expect((await shell("git show")).output).toContain("+second");
    expect((await shell("git diff; echo >new.js")).output).toContain("+third");
    expect((await shell("git status --short")).output).toBe(" M app.js\n?? new.js\n");
  });

  test("what git writes reaches neither the repository nor the next command", async () => {
    const root = repositoryWithSecrets();
    const { shell } = openJob(name, root);
    const ran = await shell("git branch planted; git config core.fsmonitor planted; echo >.git/hooks/planted");
    expect(ran.changes).toEqual([]);
    expect(git(root, "branch") + read(root, ".git/config") + readdirSync(join(root, ".git/hooks"))).not.toContain(
      "planted",
    );
    commitAll(writeFiles(root, { "app.js": "third\n" }));
    const next = await shell("git rev-list --count HEAD; git status --short; git branch");
    expect(next.output).toBe("3\n* main\n");
  });
});

describeEach(CONFINING, (name) => {
  test("tokens in git's settings are hidden, and git still works", async () => {
    const root = repositoryWithSecrets();
    git(root, "remote", "add", "origin", `https://${SECRET}@example.invalid/a.git`);
    git(root, "config", "http.extraHeader", `Authorization: ${SECRET}`);
    writeFiles(root, { ".git/modules/a/b/HEAD": "", ".git/modules/a/b/config": `[github]\n\ttoken = ${SECRET}\n` });
    const { shell } = openJob(name, root);
    expect(await shell("git status --short --branch")).toMatchObject({ exitCode: 0, output: "## main\n" });
    expect((await shell("git log --format=%s")).output).toBe("Save\nSave\n");
    const { output } = await shell("git rev-list --count HEAD; cat .git/config .git/modules/a/b/config; git config -l");
    expect(output).toMatch(/^2\n/);
    expect(output).not.toContain(SECRET);
  });

  test("a test can make and use a repository of its own", async () => {
    const root = repositoryWithSecrets();
    git(root, "config", "http.extraHeader", SECRET);
    const { output } = await openJob(name, root).shell(
      'cd "$TMPDIR"; git init -q r 2>/dev/null; cd r; git commit -q --allow-empty -m Own; git log --format=%s',
    );
    expect(output).toBe("Own\n");
  });

  test("a linked worktree reaches its repository's data, read-only, and none of its files", async () => {
    const main = writeFiles(repositoryWithSecrets(), { "private.txt": SECRET });
    git(main, "config", "http.extraHeader", SECRET);
    const root = join(makeFolder(), "linked");
    git(main, "worktree", "add", root);
    const pointer = read(root, ".git");
    const { shell } = openJob(name, root);
    expect(await shell("git status --short --branch")).toMatchObject({ exitCode: 0, output: "## linked\n" });
    const { output } = await shell(`cat ${main}/private.txt ${main}/.git/config; echo >.git; echo >${main}/.git/new`);
    expect(output).not.toContain(SECRET);
    expect([read(root, ".git"), existsSync(join(main, ".git/new"))]).toEqual([pointer, false]);
  });

  test("a sub-folder reads the repository around it, without its secrets, and never writes it", async () => {
    const top = writeFiles(repositoryWithSecrets(), { "pkg/a.js": "", "other/.env.local": SECRET });
    const { shell } = openJob(name, join(top, "pkg"));
    expect((await shell("git log --format=%s")).output).toBe("Save\nSave\n");
    const { output } = await shell("cat ../app.js ../.env ../other/.env.local; echo >../app.js");
    expect(output).toMatch(/^second\n/);
    expect(output).not.toContain(SECRET);
    expect(read(top, "app.js")).toBe("second\n");
  });

  test("a home folder that is a repository does not count as the project around a workspace", async () => {
    const home = commitAll(makeFolder({ "notes.txt": SECRET, "app/a": "" }));
    const { shell } = openJob(name, join(home, "app"), { env: { ...process.env, HOME: home } });
    expect((await shell("cat ../notes.txt")).output).not.toContain(SECRET);
  });

  test("logins beside git's config, in a nested clone's and in Mercurial's are hidden", async () => {
    const outside = makeFolder({ settings: `token = x\nname = ${SECRET}\n` });
    const root = writeFiles(commitAll(makeFolder({ a: "" })), {
      ".git/credentials": `https://${SECRET}@example.invalid\n`,
      ".git/config.local": `[http]\nextraheader = ${SECRET}\n`,
      ".hg/hgrc": `[auth]\nsite.password = ${SECRET}\n`,
      "vendor/lib/a": "",
    });
    git(root, "config", "include.path", "config.local");
    git(commitAll(join(root, "vendor/lib")), "config", "http.extraHeader", SECRET);
    symlinkSync(join(outside, "settings"), join(root, ".hg/hgrc-link"));
    const { output } = await openJob(name, root).shell(
      `cat .git/c* .hg/* vendor/lib/.git/config ${outside}/settings; git log --format=%s; git -C vendor/lib log --format=%s`,
    );
    expect(output).not.toContain(SECRET);
    expect(output).toMatch(/Save\nSave\n$/);
  });

  test("git has the user's identity, line ends and ignore rules, and no other setting of theirs", async () => {
    const home = makeFolder({
      ".gitconfig": `[include]\npath = ~/more\n[core]\nautocrlf = true\nexcludesFile = ~/ignored\n[github]\ntoken = ${SECRET}\n`,
      more: '[user]\nname = "A \\"B\\" #C"\nemail = a@example.invalid\n',
      ignored: "*.log\n",
    });
    const root = writeFiles(commitAll(makeFolder({ a: "one\n" })), { a: "one\r\n", "b.log": "" });
    const { shell } = openJob(name, root, { env: { PATH: process.env.PATH, HOME: home } });
    const { output } = await shell(
      "git diff; git ls-files -o --exclude-standard; git config user.name; git config github.token",
    );
    expect(output).toBe('A "B" #C\n');
  });
});
