import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import {
  type Environment,
  entryAt,
  fieldsOf,
  findGit,
  type Git,
  gitFolderOf,
  ifReachable,
  isWithin,
  NO_FILE_MONITOR,
  realPathOf,
  relativeName,
  runGit,
  workTreeOf,
} from "@understudy/base";
import { filesOfSmallFolder } from "./small-folder.js";

/** What the file tools ask git. Paths are relative to the workspace root. */
export interface Repository {
  /** Where `core.hooksPath`, or a link at `.git/hooks`, puts the hooks, if that is in the workspace. */
  hooksFolder(): Promise<string | undefined>;
  /** The tracked or the untracked paths that an ignore rule matches. An untracked folder ends in a slash. */
  ignored(kind: "tracked" | "untracked"): Promise<string[]>;
  /** The root's rule files for searches, which `ignored` obeys beside git's own. */
  searchIgnoreFiles(): string[];
  tracks(path: string): boolean;
}

const SEARCH_IGNORE_FILES = [".ignore", ".rgignore"];
/** An answer is kept for this many times as long as it took, unless the index or the root changes first. */
const KEPT_FOR = 100;

/** Undefined without a repository, or without git. */
export function openRepository(root: string, env: Environment): Repository | undefined {
  const top = workTreeOf(root);
  const gitFolder = top && ifReachable(() => gitFolderOf(top));
  const git = gitFolder && findGit(root, env);
  if (!git) return undefined;
  const index = join(gitFolder, "index");
  const answers = new Map<string, { stamp: string; until: number; paths: Promise<string[]> }>();
  let tracked: { stamp: string; paths: Set<string> } | undefined;
  const stampOf = (...paths: string[]) => paths.map((path) => entryAt(path)?.ctimeMs).join();

  // Git reads their patterns from the top, and ripgrep from the root, so the two agree only where those are one.
  const searchIgnoreFiles = () =>
    root === top ? SEARCH_IGNORE_FILES.map((name) => join(root, name)).filter((file) => entryAt(file)?.isFile()) : [];

  return {
    searchIgnoreFiles,
    async hooksFolder() {
      const printed = await runGit(git, ["rev-parse", "--git-path", "hooks"]);
      if (!printed?.length) return undefined;
      const named = resolve(root, printed.toString().replace(/\n$/, ""));
      const folder = realPathOf(named) ?? named;
      return isWithin(folder, root) ? relativeName(root, folder) : undefined;
    },
    ignored(kind) {
      const stamp = stampOf(index, join(root, ".gitignore"), join(root, ".ignore"), kind === "tracked" ? index : root);
      const began = performance.now();
      const kept = answers.get(kind);
      if (kept?.stamp === stamp && began < kept.until) return kept.paths;
      const rules = searchIgnoreFiles().map((file) => `--exclude-from=${file}`);
      const paths = listIgnored(git, kind, rules).then((found) => {
        answer.until = began + (performance.now() - began) * KEPT_FOR;
        return [...new Set(found)];
      });
      const answer = { stamp, until: Number.POSITIVE_INFINITY, paths };
      answers.set(kind, answer);
      return paths;
    },
    tracks(path) {
      const stamp = stampOf(index);
      if (tracked?.stamp !== stamp) {
        // Only a file with several hard links needs this, and it is judged without waiting.
        const options = { cwd: git.cwd, env: git.env, maxBuffer: 2 ** 28, timeout: 60_000, windowsHide: true };
        const { stdout } = spawnSync(git.program, ["-c", NO_FILE_MONITOR, "ls-files", "-z"], options);
        tracked = { stamp, paths: new Set(fieldsOf(stdout ?? "")) };
      }
      return tracked.paths.has(path);
    },
  };
}

const GITLINK = "160000 ";

/** Git stops at a repository inside its own, and ripgrep goes on under that one's rules. */
async function listIgnored(git: Git, kind: "tracked" | "untracked", rules: readonly string[]): Promise<string[]> {
  const list = async (...args: string[]) => fieldsOf((await runGit(git, ["ls-files", "-z", ...args])) ?? "");
  const hasSubmodules = entryAt(join(workTreeOf(git.cwd) ?? git.cwd, ".gitmodules")) !== undefined;
  const [own, staged, others] = await Promise.all([
    list(
      "--ignored",
      ...(kind === "tracked" ? ["--cached"] : ["--others", "--directory"]),
      "--exclude-standard",
      ...rules,
    ),
    hasSubmodules ? list("--stage") : [],
    kind === "untracked" && !filesOfSmallFolder(git.cwd) ? list("--others", "--exclude-standard", ...rules) : [],
  ]);
  const submodules = staged.flatMap((entry) =>
    entry.startsWith(GITLINK) ? `${entry.slice(entry.indexOf("\t") + 1)}/` : [],
  );
  const found = [own];
  for (const folder of [...others.filter((path) => path.endsWith("/")), ...submodules]) {
    const cwd = resolve(git.cwd, folder);
    // A link could lead out of the workspace, or back to its top.
    if (cwd === git.cwd || realPathOf(cwd) !== cwd || !entryAt(join(cwd, ".git"))) continue;
    found.push((await listIgnored({ ...git, cwd }, kind, [])).map((path) => folder + path));
  }
  return found.flat();
}
