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
import { IGNORED_KINDS, type IgnoredKind, listIgnored } from "./ignored.js";

/** What the file tools ask git. Paths are relative to the workspace root. */
export interface Repository {
  /** Where `core.hooksPath`, or a link at `.git/hooks`, puts the hooks, if that is in the workspace. */
  hooksFolder(): Promise<string | undefined>;
  /** The tracked or the untracked paths that an ignore rule matches. An untracked folder ends in a slash. */
  ignored(kind: IgnoredKind): Promise<string[]>;
  /** The root's rule files for searches, which `ignored` obeys beside git's own. */
  searchIgnoreFiles(): string[];
  tracks(path: string): boolean;
}

const SEARCH_IGNORE_FILES = [".ignore", ".rgignore"];
/** An answer is kept for this many times as long as it took, unless the index or the root changes first. */
const KEPT_FOR = 100;
/** Of a few hundred files. Up to here, the walk for untracked files costs less than starting git again for it. */
const SMALL_INDEX_BYTES = 50_000;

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

  const isSmall = () => (entryAt(index)?.size ?? Number.POSITIVE_INFINITY) <= SMALL_INDEX_BYTES;
  const stampFor = (kind: IgnoredKind) =>
    stampOf(index, join(root, ".gitignore"), join(root, ".ignore"), kind === "tracked" ? index : root);

  function keptAnswer(kind: IgnoredKind) {
    const kept = answers.get(kind);
    return kept?.stamp === stampFor(kind) && performance.now() < kept.until ? kept.paths : undefined;
  }

  function ask(git: Git, kinds: readonly IgnoredKind[]): void {
    const began = performance.now();
    const stamps = kinds.map((kind) => [kind, stampFor(kind)] as const);
    const rules = searchIgnoreFiles().map((file) => `--exclude-from=${file}`);
    const listing = listIgnored(git, kinds, rules);
    for (const [kind, stamp] of stamps) {
      const paths = listing.then((found) => {
        answer.until = began + (performance.now() - began) * KEPT_FOR;
        return [...new Set(found.flatMap((entry) => (entry.kind === kind ? entry.path : [])))];
      });
      const answer = { stamp, until: Number.POSITIVE_INFINITY, paths };
      answers.set(kind, answer);
    }
  }

  return {
    searchIgnoreFiles,
    async hooksFolder() {
      const printed = await runGit(git, ["rev-parse", "--git-path", "hooks"]);
      if (!printed?.length) return undefined;
      const named = resolve(root, printed.toString().replace(/\n$/, ""));
      const folder = realPathOf(named) ?? named;
      return isWithin(folder, root) ? relativeName(root, folder) : undefined;
    },
    async ignored(kind) {
      if (!keptAnswer(kind)) ask(git, isSmall() ? IGNORED_KINDS : [kind]);
      return answers.get(kind)?.paths ?? [];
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
