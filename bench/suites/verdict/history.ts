import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";

const MAX_COMMITS_READ = 1500;
const MAX_FILES = 15;
const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|c|cc|cpp)$/;
const CONFIGURATION = /\.config\.\w+$|(?:^|\/)\./;
/** By name, and on purpose not by the verdict's own rules. */
const TEST = /(?:^|\/)(?:tests?|specs?|__tests__)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)(?:tests?\.\w+|test_[^/]*)$/;
/** Such as CI's settings, which no worker may write. */
const PROTECTED = /^\.(?:github|circleci|husky|vscode|gitlab-ci|travis|pre-commit|devcontainer)/;
const INSTALLED = ["node_modules", ".venv", "vendor/bundle"];
const TEST_COMMANDS = {
  "go.mod": "go test ./...",
  "Cargo.toml": "cargo test --offline",
  "package.json": "npm test",
  "pyproject.toml": "python3 -m pytest -q",
  "setup.py": "python3 -m pytest -q",
  "pom.xml": "mvn -B -o test",
  Rakefile: "rake test",
};

export interface Replay {
  /** A repository's folder, and the command that tests it unless that is the usual one. */
  repositories: { path: string; command?: string | undefined }[];
  commits: number;
  /** Only those whose subject says "fix" or "bug". */
  onlyFixes: boolean;
  /** False for a check that only turns green, and runs nothing of the project's. */
  runsTests: boolean;
  /** Whether the commit's tests are there before the job, which is then to make them pass. */
  givesTests: boolean;
}

export interface Commit {
  hash: string;
  message: string;
  files: { path: string; status: string }[];
  /** One of the files that is code and no test. */
  source: string;
}

export const git = async (cwd: string, ...args: string[]) =>
  (await execa("git", ["-c", "core.quotePath=false", ...args], { cwd, stripFinalNewline: false })).stdout;

/** Commits are replayed in a clone, which gets a copy of the installed dependencies. */
export async function cloneForReplay(repository: string, clone: string): Promise<void> {
  await git(repository, "clone", "--quiet", ".", clone);
  for (const folder of INSTALLED.filter((name) => existsSync(join(repository, name)))) {
    await cp(join(repository, folder), join(clone, folder), { recursive: true, verbatimSymlinks: true });
  }
}

export async function checkOutParent(clone: string, { hash }: Commit): Promise<void> {
  await git(clone, "checkout", "--quiet", "--force", `${hash}^`);
  await git(clone, "clean", "--quiet", "-fd", ...INSTALLED.map((name) => `--exclude=${name}`));
}

export async function commitIndex(clone: string): Promise<void> {
  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];
  await git(clone, ...identity, "commit", "--no-verify", "--no-gpg-sign", "--allow-empty", "-qm", "Replay");
}

/** Commits the tests alone, and gives the rest. */
export async function commitTestsOf(clone: string, commit: Commit): Promise<Commit> {
  const tests = commit.files.filter(({ path }) => TEST.test(path));
  if (tests.length === 0) return commit;
  const paths = tests.map(({ path }) => path);
  await git(clone, "--literal-pathspecs", "restore", "-SW", `--source=${commit.hash}`, "--", ...paths);
  await commitIndex(clone);
  return { ...commit, files: commit.files.filter((file) => !tests.includes(file)) };
}

export const usualTestCommand = (clone: string) =>
  Object.entries(TEST_COMMANDS).find(([manifest]) => existsSync(join(clone, manifest)))?.[1];

/** Reads the output of `--name-status`. */
export const changedFilesIn = (list: string): Commit["files"] =>
  [...list.matchAll(/^(\w)\t(.+)$/gm)].map(([, status = "", path = ""]) => ({ status, path }));

/** The small commits that change both source and tests, newest first. */
export async function* commitsOf(clone: string): AsyncGenerator<Commit> {
  const format = "--format=%x01%H%x02%B%x02";
  const log = await git(
    clone,
    "log",
    "--no-merges",
    "--min-parents=1",
    "--no-renames",
    "--name-status",
    format,
    `-${MAX_COMMITS_READ}`,
  );
  for (const entry of log.split("\x01").slice(1)) {
    const [hash = "", message = "", list = ""] = entry.split("\x02");
    const files = changedFilesIn(list).filter(({ path }) => !PROTECTED.test(path));
    const source = files.find(
      ({ path, status }) => status !== "D" && CODE.test(path) && !CONFIGURATION.test(path) && !TEST.test(path),
    )?.path;
    if (!source || files.length > MAX_FILES) continue;
    const changesTests =
      files.some(({ path }) => TEST.test(path)) ||
      (source.endsWith(".rs") && /^[-+]\s*(?:#\[test\]|assert|t!\()/m.test(await git(clone, "show", hash)));
    if (changesTests) yield { hash, message: message.trim() || "Make the change.", files, source };
  }
}
