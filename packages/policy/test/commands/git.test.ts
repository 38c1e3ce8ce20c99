import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { childEnvironment, createPathPolicy, filterOverrides, judgeCommand } from "../../src/index.js";

const home = realpathSync(mkdtempSync(join(tmpdir(), "policy-git-")));
const root = join(home, "ws");
const marker = join(home, "ran");
const env = childEnvironment({ PATH: process.env.PATH, HOME: home });
const paths = createPathPolicy({ options: { extra_secret_paths: ["config/prod.json"] } });
const SECRETS = [
  ".env",
  "src/.ENV.local",
  "src/.env.st",
  "src/.env.example.bak",
  "certs/a.pem",
  ".ssh/config",
  ".claude/settings.local.json",
  "config/prod.json",
];

const git = (...args) => spawnSync("git", args, { cwd: root, env, encoding: "utf8" }).stdout.trim();
function write(path, text) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text, { mode: 0o755 });
}
function edit(version) {
  for (const path of SECRETS) write(path, `KEY=hidden-${version}-${path}\n`);
  for (const path of ["src/a.ts", ".env.example"]) write(path, `KEY=plain-${version}-${path}\n`);
}
function commit(subject) {
  git("add", "-Af");
  git("commit", "--allow-empty", "-m", subject);
}
function run(command) {
  const verdict = judgeCommand({ command, root, paths });
  if (!verdict.ok) return { refused: true, output: "" };
  const spawn = ([program, ...args], more) =>
    spawnSync(program, args, { cwd: join(root, verdict.workdir), env: { ...env, ...more }, encoding: "utf8" });
  const overrides = filterOverrides(spawn(verdict.filterProbe).stdout);
  const outcome = (argv) => {
    const { status, stdout, stderr } = spawn(argv, overrides);
    return { status, output: stdout + stderr };
  };
  const full = outcome(verdict.argv);
  const listing = verdict.shortcut && outcome(verdict.shortcut.probe);
  if (listing?.status === 0) expect(outcome(verdict.shortcut.argv(listing.output)), String(command)).toEqual(full);
  return full;
}

/** The same in a script, where git's stand-in finishes the plan. */
function runScript(command, shell = "bash") {
  const verdict = judgeCommand({ command, root, paths, shell });
  if (!verdict.ok) return { refused: true, output: "" };
  const [program, ...args] = verdict.argv;
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd: join(root, verdict.workdir),
    env,
    encoding: "utf8",
  });
  return { status, output: stdout + stderr };
}

beforeAll(() => {
  mkdirSync(root);
  git("init", "-b", "main");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.invalid");
  const shared = "A=1\nB=2\nC=3\nD=4\nE=5\nF=6\nG=7\nH=8\nI=9\nJ=10\n".repeat(3);
  write(".env.old", `KEY=hidden\n${shared}`);
  write("gone/in-history.p12", "KEY=hidden\n");
  write("gone/in-head.jks", "KEY=hidden\n");
  write(".gitignore", "*.kdbx\n");
  write("same.txt", "same\n");
  write(".gitattributes", "* filter=a=b diff=x\n");
  edit(1);
  commit("first");
  rmSync(join(root, ".env.old"));
  rmSync(join(root, "gone/in-history.p12"));
  write("renamed.txt", `KEY=\n${shared}`);
  edit(2);
  commit("second");
  commit("empty");
  edit(3);
  git("stash");
  edit(4);
  rmSync(join(root, "gone/in-head.jks"));
  git("add", "-A");
  edit(5);
  write("src/ignored.kdbx", "KEY=hidden\n");
  write("src/new.key", "KEY=hidden\n");
  utimesSync(join(root, "same.txt"), 1, 1);
  write("../program", `#!/bin/sh\ntouch '${marker}'\n`);
  for (const key of [
    "core.fsmonitor",
    "core.pager",
    "diff.external",
    "diff.x.textconv",
    "diff.x.command",
    "filter.a=b.clean",
    "gpg.program",
  ]) {
    git("config", key, join(home, "program"));
  }
  git("config", "filter.a=b.required", "true");
  git("config", "log.follow", "true");
});
afterAll(() => rmSync(home, { recursive: true }));

test.each([
  ["git diff", "plain-5-src/a.ts"],
  ["git diff", "plain-5-.env.example"],
  ["git diff --cached", "plain-4"],
  ["git diff HEAD~2", "plain-1"],
  ["git diff --cached HEAD~2 .", "plain-1"],
  ["git grep -- KEY HEAD~2", "plain-1"],
  ["git status -s --ignored", "src/a.ts"],
  ["git diff HEAD~2 src", "plain-1"],
  ["git diff HEAD~2...HEAD -- '*'", "plain-1"],
  ["cd src && git diff", "plain-5-.env.example"],
  ["git -C src diff .", "plain-5"],
  ["git diff stash^!", "plain-3"],
  ["git diff 4b825dc642cb6eb9a060e54bf8d69288fbee4904 HEAD", "plain-2"],
  ["git diff HEAD~2:src HEAD:src", "plain-2"],
  ["git grep --untracked KEY src/", "plain-5"],
  ["git grep KEY HEAD -- src/", "plain-2"],
  ["git diff HEAD src/", "plain-5"],
  ["git status -s src/", "src/a.ts"],
  ["git show", "empty"],
  ["git show HEAD~1", "plain-2"],
  ["git show stash -m", "plain-3"],
  ["git show HEAD:src/a.ts", "plain-2"],
  ["git log -p --all", "plain-1"],
  ["git log --stat", "empty"],
  ["git log -pM -2", "renamed.txt"],
  ["git log -p renamed.txt", "A=1"],
  ["git log -p --follow -- renamed.txt", "A=1"],
  ["git log -L1,3:renamed.txt", "A=1"],
  ["git log --oneline --follow renamed.txt", "first"],
  ["git whatchanged -p", "plain-1"],
  ["git diff-tree -p HEAD~1", "plain-2"],
  ["git grep KEY", "plain-5"],
  ["git grep -n KEY HEAD~2", "plain-1"],
  ["git grep --untracked -e KEY -- src", "plain-5"],
  ["git grep --cached -- KEY", "plain-4"],
  ["git blame src/a.ts", "plain-5"],
  ["git status -s", "src/a.ts"],
  ["git status -s src", "src/a.ts"],
  ["git ls-files -co", "src/a.ts"],
  ["git ls-files -co src/", "src/a.ts"],
  ["cd src && git ls-files -co", "a.ts"],
  ["git stash list", "stash@{0}"],
  ["git reflog", "second"],
  ["git branch -vv", "main"],
  ["git describe --always --dirty", "-dirty"],
])("%s works, shows no secret and runs nothing", (command, expected) => {
  const { status, output } = run(command);
  expect(output).toContain(expected);
  expect(runScript(`${command} | cat`)).toEqual({ status, output });
  expect(status).toBe(0);
  expect(output).not.toMatch(/hidden|\.ENV|\.pem|\.key|\.bak|prod\.json/);
  expect(existsSync(marker)).toBe(false);
});

test.each([
  ["git show $(git rev-parse HEAD~1)", "plain-2"],
  ['c=HEAD~2; git show "$c:src/a.ts"', "plain-1"],
  ["git rev-list --all | xargs git show -m", "plain-1"],
  ["git rev-list HEAD | xargs -I{} git diff {} HEAD", "plain-1"],
  ["git rev-list HEAD | while read c; do git --no-pager show $c 2>/dev/null -p; done", "plain-1"],
  ["git rev-list HEAD | xargs -n1 sh -c 'git show $0'", "plain-1"],
  ["git rev-list HEAD | xargs -I% sh -c 'git show % | cat'", "plain-1"],
  ["find src -name '*.ts' -exec git blame {} \\;", "plain-5"],
  ["find . -name .env.example -exec git diff -- {} +", "plain-5"],
  ["git diff -- src/*.ts", "plain-5"],
  ['k="-plain\\|KEY"; git grep -n "$k" HEAD~2', "plain-1"],
  ['k=KEY; git grep -F -- "$k" -- src', "plain-5"],
  ['n=3; f=%s; git log -n $n --format="$f" --grep "$(echo sec)" -p', "plain-2"],
  ['d=src; git -C "$d" diff', "plain-5"],
  ["a=HEAD~2:src; b=HEAD:src; git diff $a $b", "plain-2"],
  ["GIT_LITERAL_PATHSPECS=1 timeout 60 /usr/bin/git diff .", "plain-5"],
  ["eval 'git diff'; trap 'git show HEAD~1' EXIT", "plain-2"],
  ["sh <<E\ngit diff\nE", "plain-5"],
  ["sh <<'E'\nc=HEAD~2; git show $c\nE", "plain-1"],
  ["cat <<E\n$(git diff)\nE", "plain-5"],
  ['echo "`git diff`"', "plain-5"],
])("the script %j works, and shows no secret", (script, expected) => {
  for (const shell of ["bash", "sh"]) {
    const { status, output } = runScript(script, shell);
    expect(output).toContain(expected);
    expect(output).not.toMatch(/hidden|Refused/);
    expect(status).toBe(0);
  }
  expect(existsSync(marker)).toBe(false);
});

test.each([
  ...SECRETS.flatMap((path) => [`echo ${path} | xargs git blame`, `git show "HEAD:$(echo ${path})"`]),
  "cd config; echo prod.json | xargs git blame",
  "git show $(git rev-parse HEAD:.env)",
  "git ls-tree -r HEAD | cut -c13-52 | xargs -n1 git cat-file -p | grep -v A=",
  "git diff $(echo --no-index /dev/null .env)",
  "git log -n $(echo 9 -p)",
  "git blame .e?v",
])("at run time, git refuses what the script %j hands it", (script) => {
  const { output } = runScript(script);
  expect(output).toContain("Refused: git");
  expect(output).not.toContain("hidden");
});

test("a script's git leaves out a secret under any name, and all of very many", () => {
  const odd = ["a b/É'$(x).PEM", "line\nbreak.key", "[x]/.env"];
  for (const names of [odd.slice(0, 1), odd, Array.from({ length: 150 }, (_, at) => `${at}.pem`)]) {
    for (const name of names) write(`extra/${name}`, "KEY=hidden\n");
    write("extra/plain", "KEY=plain-extra\n");
    const { output } = runScript("git grep --untracked KEY | cat");
    rmSync(join(root, "extra"), { recursive: true });
    expect(output).toContain("plain-extra");
    expect(output).not.toContain("hidden");
  }
});

test("no way of naming an object prints a secret", () => {
  const blob = git("rev-parse", "HEAD:.env");
  const other = git("rev-parse", "HEAD:src/a.ts");
  const tree = git("rev-parse", "HEAD:.ssh");
  expect(git("cat-file", "-p", blob)).toContain("hidden");
  const names = [
    ...[blob, blob.slice(0, 7), blob.toUpperCase(), `${blob}^{}`, `${blob}^{blob}`, `v1-1-g${blob.slice(0, 9)}`],
    ...[`${other}..${blob}`, `${blob}..${other}`, `^${blob}`, tree, `${tree}:config`, `${tree}^{tree}:config`],
    ...[
      "HEAD:.env",
      "HEAD:.env^{}",
      ":.env",
      "HEAD:.claude",
      "HEAD:config",
      "HEAD:config/",
      "HEAD:config..HEAD~2:config",
      "HEAD:src/../.env",
    ],
  ];
  for (const name of names) {
    for (const start of [
      ["show"],
      ["diff", "HEAD:src/a.ts"],
      ["diff", "HEAD:src"],
      ["diff"],
      ["grep", "KEY"],
      ["cat-file", "-p"],
    ]) {
      expect(run(["git", ...start, name]).output, `${start} ${name}`).not.toContain("hidden");
    }
    const starts = ["show", "cat-file -p", "diff", "grep KEY", "diff HEAD:src", "diff HEAD:src/a.ts"];
    const computed = `n=$(echo '${name}'); ${starts.map((start) => `git ${start} "$n"`).join("; ")}`;
    expect(runScript(computed), name).toEqual({
      status: expect.any(Number),
      output: expect.not.stringContaining("hidden"),
    });
  }
}, 60_000);

test.each([
  ["src/a.ts\0.env.example\0keys.ts\0config\0", []],
  ["a/B.PEM\0.kube/config\0", ["**/*.pem", "**/.kube/config"]],
  [".env.test\0", ["**/.env[._-]*[!i]st"]],
  [".ssh/é\0", ["**/.ssh", "**/.ssh/**"]],
])("the shortcut for the paths %j excludes only %j", (listing, globs) => {
  const argv = judgeCommand({ command: "git diff", root, paths }).shortcut.argv(listing);
  expect(argv.flatMap((word) => /^:\(exclude.*?\)(.*)/.exec(word)?.[1] ?? [])).toEqual(globs);
});

test("every exclusion stays where the listing may not tell all", () => {
  const judge = (command) => judgeCommand({ command, root, paths });
  const { argv, shortcut } = judge("git status");
  expect(shortcut.argv("a.pwarning: unreadable\nem\0")).toEqual(argv);
  for (const words of ["log -p", "show", "diff a b", "diff a..b", "diff --merge-base a", "-C src diff -- ../a ../b"]) {
    expect(judge(`git ${words}`)).toMatchObject({ ok: true, shortcut: undefined });
  }
});

test("a commit id still works", () => {
  expect(run(["git", "show", git("rev-parse", "--short", "HEAD~1")]).output).toContain("plain-2");
});

test("status and diff leave the index alone, and a touched file is not listed as changed", () => {
  utimesSync(join(root, "same.txt"), 2, 2);
  const index = readFileSync(join(root, ".git/index"));
  expect(run("git status").output + run("git diff").output).not.toContain("same.txt");
  expect(readFileSync(join(root, ".git/index")).equals(index)).toBe(true);
  expect(run("git diff --name-only").output).toBe(".env.example\nsrc/a.ts\n");
});

test("each secret name keeps its own exclusion, wherever it stands among other paths", () => {
  const { shortcut } = judgeCommand({ command: "git diff", root, paths });
  for (const glob of paths.secretGlobs.filter((each) => !/^\*\*\/\.env[._-]\*$/.test(each))) {
    const path = glob.replace("**/", "").replace(/[*?]+/g, "é").toUpperCase();
    for (const listing of [`${path}\0`, `a.key\0src/${path}\0b\0`]) {
      const exclusion = `:(exclude,top,glob,icase)**/${glob.replace("**/", "")}`;
      expect(shortcut.argv(listing), listing).toContain(exclusion);
    }
  }
});
