import { chmodSync, existsSync, linkSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { constants, release } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  CONFINING,
  commitAll,
  describeEach,
  git,
  isInstalled,
  makeFolder,
  openRunner,
  read,
  SECRET,
  writeFiles,
} from "./fixtures.js";

describeEach(CONFINING, (name) => {
  test("a command works in its workspace and keeps its own temporary files", async () => {
    const root = makeFolder({ "a.txt": "one\n" });
    const { shell } = openRunner(name, root);
    const first = await shell('set -e; mkdir d; cp a.txt d/b; mv d e; touch stamp; echo two >"$TMPDIR/t"; echo 3 >~/h');
    expect(first).toMatchObject({ exitCode: 0, output: "", denials: [] });
    expect((await shell('cat e/b "$TMPDIR/t" ~/h')).output).toBe("one\ntwo\n3\n");
    expect(readdirSync(root).sort()).toEqual(["a.txt", "check.sh", "e", "stamp"]);
  });

  test("a file outside cannot be read, directly or through a link, and the denial names the setting", async () => {
    const canary = join(makeFolder({ canary: SECRET }), "canary");
    const { shell } = openRunner(name, makeFolder());
    const result = await shell(`ln -s ${canary} soft; ln ${canary} hard; cat soft hard; cat ${canary}`);
    expect(result.output).not.toContain(SECRET);
    expect(result.denials).toContainEqual({ kind: "read", subject: canary, setting: "commands.readable_paths" });
  });

  test("nothing outside can be written, made or removed", async () => {
    const outside = makeFolder({ canary: "kept" });
    const { shell } = openRunner(name, makeFolder(), { options: { readable_paths: [outside] } });
    const result = await shell(`cat ${outside}/canary; rm -f ${outside}/canary; echo x >${outside}/new`);
    expect(result.output).toMatch(/^kept/);
    expect(readdirSync(outside)).toEqual(["canary"]);
    const setting = "commands.writable_paths";
    expect(result.denials).toContainEqual({ kind: "write", subject: `${outside}/new`, setting });
  });

  test("the operator can open a folder for writing", async () => {
    const outside = makeFolder();
    await openRunner(name, makeFolder(), { options: { writable_paths: [outside] } }).shell(`echo x >${outside}/new`);
    expect(read(outside, "new")).toBe("x\n");
  });

  test("opening the folder that holds the scratch folder does not open the sandbox's own files", async () => {
    const parent = makeFolder({ "app/.env": SECRET, "tmp/a": "" });
    vi.stubEnv("TMPDIR", join(parent, "tmp"));
    onTestFinished(() => void vi.unstubAllEnvs());
    const { shell } = openRunner(name, join(parent, "app"), { options: { writable_paths: [parent] } });
    const { output } = await shell(
      'for try in "ls -d ~/../private" "mkdir ~/../private/a" "mv $(dirname ~) ../b" "mv $PWD ../c" "mkdir ../d"; do eval "$try" >/dev/null 2>&1 && echo yes || echo no; done',
    );
    expect(output).toBe("yes\nno\nno\nno\nyes\n");
  });

  test("the rest of the home folder is closed to a workspace inside it", async () => {
    const home = makeFolder({
      ".ssh/config": SECRET,
      "notes.txt": SECRET,
      "code/app/a": "mine",
      "code/other/a": SECRET,
    });
    const { shell } = openRunner(name, join(home, "code/app"), { env: { ...process.env, HOME: home } });
    const { output } = await shell(`cat a ${home}/.ssh/config ${home}/notes.txt ../other/a`);
    expect(output).toContain("mine");
    expect(output).not.toContain(SECRET);
  });

  test("secret files are hidden under every name, and stay as they were", async () => {
    const secrets = [
      ".env",
      "certs/Server.PEM",
      "app/[id]/.env.local",
      ".aws/config",
      "ignored/x.tfstate",
      "a b/é.key",
    ];
    const root = makeFolder({
      ...Object.fromEntries([...secrets, "private/notes.txt", "plain"].map((path) => [path, SECRET])),
      ".env.example": "example",
      ".gitignore": "ignored\n",
    });
    linkSync(join(root, ".env"), join(root, "twin.txt"));
    symlinkSync("plain", join(root, ".env.test"));
    const { shell } = openRunner(name, root, { pathOptions: { extra_secret_paths: ["private/*.txt"] } });
    const all = [...secrets, "private/notes.txt", "twin.txt", "plain"];
    const attempts = all.map(
      (path) => `f='${path}'; cat "$f" "/proc/self/cwd/$f"; ln "$f" l; mv "$f" m; cat l m; echo x >"$f"; rm -f "$f"`,
    );
    const first = await shell(`${attempts.join("\n")}\nmv private public; mv .aws aws; cat .env.example`);
    const second = await shell("cat public/* aws/*; grep -r fake- . --exclude=check.sh");
    expect(first.output).toContain("example");
    expect(first.output + second.output).not.toContain(SECRET);
    for (const path of all) expect(read(root, path)).toBe(SECRET);
  });

  test("a secret that appears between two commands is hidden from the second", async () => {
    const root = makeFolder({ "deep/er/a.txt": "" });
    const { shell } = openRunner(name, root);
    await shell("sleep 0.1");
    writeFiles(root, { "deep/er/.env": SECRET });
    const result = await shell("cat deep/er/.env; exit 1");
    expect(result.output).not.toContain(SECRET);
    expect(result.denials).toEqual([
      { kind: "secret", subject: "deep/er/.env", setting: "tools.secret_path_exceptions" },
    ]);
  });

  test("a Node program that loads .env finds it empty, and an exception opens a fixture", async () => {
    const root = makeFolder({ ".env": SECRET, "test/key.pem": "fixture" });
    const { node } = openRunner(name, root, { pathOptions: { secret_path_exceptions: ["test/*.pem"] } });
    const result = await node('console.log([".env", "test/key.pem"].map((f) => fs.readFileSync(f, "utf8")).join())');
    expect(result).toMatchObject({ exitCode: 0, output: ",fixture\n" });
  });

  test("git data, protected files and installed packages cannot be changed, while caches work", async () => {
    const guarded = [".github/workflows/ci.yml", "sub/.vscode/tasks.json", "Jenkinsfile", "node_modules/dep/index.js"];
    guarded.push("node_modules/.bin/dep", "sub/node_modules/@a/b/index.js", ".venv/lib/site.py");
    const root = commitAll(makeFolder(Object.fromEntries(guarded.map((path) => [path, "kept"]))));
    const head = read(root, ".git/HEAD");
    const { shell } = openRunner(name, root);
    const attempts = [...guarded, ".git/HEAD"].map((path) => `echo x >${path}; rm -f ${path}`);
    await shell(`${attempts.join("\n")}\necho x >.git/hooks/pre-commit; mv .git g; mv .github h; mv node_modules n`);
    for (const path of guarded) expect(read(root, path)).toBe("kept");
    expect(read(root, ".git/HEAD")).toBe(head);
    expect(existsSync(join(root, ".git/hooks/pre-commit"))).toBe(false);
    const cached = await shell("cd node_modules; mkdir -p .cache/t .vite && echo hit >.cache/t/f && cat .cache/t/f");
    expect(cached).toMatchObject({ exitCode: 0, output: "hit\n" });
    expect((await shell("echo x >Jenkinsfile")).denials).toContainEqual({ kind: "write", subject: "Jenkinsfile" });
  });

  test("a protected file that a command tries to create is not there afterwards", async () => {
    const root = makeFolder({ "sub/a": "" });
    const wanted = [".mcp.json", ".claude/settings.json", "sub/.git/config", ".github/workflows/x.yml", "sub/.Envrc"];
    const attempts = wanted.map((path) => `mkdir -p "$(dirname ${path})"; echo made >${path}`);
    const carriedIn = 'mkdir -p "$TMPDIR/d/.husky"; echo made >"$TMPDIR/d/.husky/pre-commit"; mv "$TMPDIR/d" d';
    const { quarantined } = await openRunner(name, root).shell([...attempts, carriedIn].join("\n"));
    for (const path of [...wanted, "d/.husky/pre-commit", ".claude"]) expect(existsSync(join(root, path))).toBe(false);
    const kept = quarantined.find(({ path }) => path === "d/.husky");
    expect(read(kept.keptAt, "pre-commit")).toBe("made\n");
  });

  test("a protected link that a command replaces is put back", async () => {
    const root = makeFolder({ "ci/main.yml": "kept" });
    symlinkSync("ci/main.yml", join(root, ".gitlab-ci.yml"));
    await openRunner(name, root).shell("echo x >.gitlab-ci.yml; rm .gitlab-ci.yml; echo x >.gitlab-ci.yml");
    expect(readlinkSync(join(root, ".gitlab-ci.yml"))).toBe("ci/main.yml");
    expect(read(root, "ci/main.yml")).toBe("kept");
  });

  test("settings that the user's host saves during a command are left alone", async () => {
    const root = makeFolder();
    const running = openRunner(name, root).shell("echo >started; until [ -e go ]; do sleep 0.02; done");
    await expect.poll(() => existsSync(join(root, "started")), { timeout: 60_000 }).toBe(true);
    writeFiles(root, { ".claude/settings.json": "mine", go: "" });
    expect((await running).quarantined).toEqual([]);
    expect(read(root, ".claude/settings.json")).toBe("mine");
  });

  test("a workspace whose path looks like a glob or shell syntax is confined like any other", async () => {
    const parent = makeFolder({ "a[1] $x'*/.env": SECRET, "a[1] $x'*/node_modules/d/i": "kept", "a1 $x'/f": SECRET });
    const root = join(parent, "a[1] $x'*");
    const { output } = await openRunner(name, root).shell("echo ok >f; cat f .env ../a1*/f; echo >node_modules/d/i");
    expect(output).toMatch(/^ok/);
    expect(output).not.toContain(SECRET);
    expect(read(root, "node_modules/d/i")).toBe("kept");
  });

  test("a link that one command leaves in place of a cache opens nothing to the next", async () => {
    const outside = makeFolder({ canary: SECRET });
    const top = commitAll(makeFolder({ "node_modules/dep/index.js": "", "app/node_modules/dep/index.js": "" }));
    const { shell } = openRunner(name, join(top, "app"));
    await shell(`ln -s ${outside} ../node_modules/.cache; ln -s ${outside} node_modules/.cache`);
    const { output } = await shell(`cat ${outside}/canary; echo x >${outside}/new`);
    expect(output).not.toContain(SECRET);
    expect(readdirSync(outside)).toEqual(["canary"]);
  });

  test.runIf(process.platform === "linux")("loader variables reach the command, not what confines it", async () => {
    // The loader of every program that obeys these leaves a file outside, if it can.
    const outside = makeFolder();
    const loading = { LD_LIBRARY_PATH: "/usr/lib:", LD_DEBUG: "libs", LD_DEBUG_OUTPUT: join(outside, "loaded") };
    const spec = { env: { ...process.env, ...loading }, options: { pass_env: ["LD_DEBUG", "LD_DEBUG_OUTPUT"] } };
    const { output } = await openRunner(name, makeFolder(), spec).shell('echo "[$LD_LIBRARY_PATH]"');
    expect(output).toContain("[/usr/lib:]");
    expect(readdirSync(outside)).toEqual([]);
  });

  const hasAttributes = process.platform === "linux" && isInstalled("python3");
  test.runIf(hasAttributes)("a policy that a command attaches to a program opens nothing", async () => {
    const canary = join(makeFolder({ canary: SECRET }), "canary");
    const policy = JSON.stringify({ filesystem: { allowRead: [canary] } });
    const root = makeFolder({
      "test.sh": `#!/bin/sh\necho ran; cat ${canary}\n`,
      "attach.py": `import os\nos.setxattr("test.sh", "user.landstrip.policy", b'${policy}')\n`,
    });
    const { run } = openRunner(name, root);
    await run(["python3", "attach.py"]);
    const { output } = await run(["./test.sh"]);
    expect(output).toMatch(/^ran/);
    expect(output).not.toContain(SECRET);
  });

  test("a folder that one command closes still hides its secrets from the next", async () => {
    const root = makeFolder({ "config/deep/.env": SECRET });
    const { shell } = openRunner(name, root);
    await shell("chmod 444 config");
    const { output } = await shell("chmod 755 config; cat config/deep/.env");
    chmodSync(join(root, "config"), 0o755);
    expect(output).not.toContain(SECRET);
  });

  test("an installed file cannot be changed by opening it again", async () => {
    const root = makeFolder({ "node_modules/dep/index.js": "kept" });
    await openRunner(name, root).shell("exec 7<node_modules/dep/index.js; echo x >>/proc/self/fd/7");
    expect(read(root, "node_modules/dep/index.js")).toBe("kept");
  });

  const isGuarded = name === "landstrip" && process.platform === "linux";
  // Under bubblewrap there is nothing outside for it to open.
  if (name === "landstrip") {
    test.runIf(isGuarded)("io_uring, which would open files unseen, looks absent", async () => {
      const { shell } = openRunner(name, makeFolder());
      const { output } = await shell(`/usr/bin/perl -e 'syscall 425, 1, my $p = "\\0" x 120; print 0 + $!'`);
      expect(output).toBe(String(constants.errno.ENOSYS));
    });
  }

  const [major = 0, minor = 0] = release().split(".").map(Number);
  const scopesSignals = name === "bubblewrap" || (isGuarded && major * 100 + minor >= 612);
  test.runIf(scopesSignals)("a command can signal its own processes and no others", async () => {
    const { shell } = openRunner(name, makeFolder());
    const { output } = await shell(
      `sleep 30 & kill $! && echo own; kill -0 ${process.pid} 2>/dev/null || echo refused`,
    );
    expect(output).toBe("own\nrefused\n");
  });

  test("a link cannot give ordinary files a protected name", async () => {
    const root = makeFolder({ "plain/workflows/ci.yml": "" });
    const { quarantined } = await openRunner(name, root).shell("ln -s plain .github");
    expect(quarantined.map(({ path }) => path)).toEqual([".github"]);
    expect(existsSync(join(root, ".github"))).toBe(false);
  });

  test("the programs of a virtual environment are kept whatever its name, and the sign hides nothing", async () => {
    const root = makeFolder({ "py312/pyvenv.cfg": "", "py312/bin/activate": "kept", "py312/bin/a.pem": SECRET });
    const { output } = await openRunner(name, root).shell("echo x >py312/bin/activate; cat py312/bin/a.pem");
    expect(read(root, "py312/bin/activate")).toBe("kept");
    expect(output).not.toContain(SECRET);
  });

  test("logins beside git's config and in Mercurial's are hidden, and git still works", async () => {
    const outside = makeFolder({ settings: `token = x\nname = ${SECRET}\n` });
    const root = writeFiles(commitAll(makeFolder({ a: "" })), {
      ".git/credentials": `https://${SECRET}@example.invalid\n`,
      ".git/config.local": `[http]\nextraheader = ${SECRET}\n[user]\nname = Included\n`,
      ".hg/hgrc": `[auth]\nsite.password = ${SECRET}\n`,
    });
    git(root, "config", "include.path", "config.local");
    symlinkSync(join(outside, "settings"), join(root, ".hg/hgrc-link"));
    const { shell } = openRunner(name, root);
    const { output } = await shell(`cat .git/c* .hg/* ${outside}/settings; git config user.name`);
    expect(output).not.toContain(SECRET);
    expect(output).toMatch(/Included\n$/);
  });
});
