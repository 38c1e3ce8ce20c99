import { mkdirSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { failure, fieldsOf, NO_FILE_MONITOR, type Outcome, removeTree } from "@understudy/base";
import { execa } from "execa";
import { type Commit, newLinesOf } from "./commits.js";
import { transplant } from "./installed.js";
import type { Origin } from "./origin.js";
import { linkLaterReleases } from "./own-copies.js";

const SETTINGS = [NO_FILE_MONITOR, `core.hooksPath=${devNull}`, "protocol.version=2"].flatMap((each) => ["-c", each]);
const SHA256_LENGTH = 64;
/** A file is told by this many of its longest new lines, if together they are too long to occur by chance. */
const TELLING = { lines: 3, minLineChars: 16, minChars: 40, maxLineChars: 500 };

/** A private copy of the project, with the user's installed packages, that shows one old commit at a time. */
export interface Checkout {
  /** Shows this commit in a new repository, which holds no other and borrows nothing. */
  switchTo(commit: string): Promise<Outcome>;
  /** An installed file that already has what the commit adds, as a later release of the project would. */
  findCopyOf(commit: Commit): Promise<string | undefined>;
}

function tellingLines({ files }: Commit): string[][] {
  return files
    .map((file) =>
      [...new Set(newLinesOf(file))]
        .filter(({ length }) => length >= TELLING.minLineChars && length <= TELLING.maxLineChars)
        .filter((line) => !line.includes("\0"))
        .sort((a, b) => b.length - a.length)
        .slice(0, TELLING.lines),
    )
    .filter((lines) => lines.join("").length >= TELLING.minChars);
}

/** Nothing is copied until the first commit is shown. Its methods throw what the disk refuses. */
export function openCheckout(origin: Origin, folder: string, installed: string[], signal: AbortSignal): Checkout {
  const { program, env } = origin.git;
  const ignoreRules = installed.map((path) => `/${path.replace(/[[\]*?\\ ]/g, "\\$&")}`);
  let copied: string[] | undefined;

  // The user's settings could start a filter, such as LFS. Only the fetch needs them, for `safe.directory`.
  const withoutSettings = { GIT_CONFIG_NOSYSTEM: "1" };
  const git = (args: string[], variables: Record<string, string> = withoutSettings) =>
    execa(program, [...SETTINGS, ...args], {
      cwd: folder,
      env: variables,
      extendEnv: false,
      reject: false,
      cancelSignal: signal,
    });

  return {
    async switchTo(commit) {
      copied ??= await transplant(origin.top, folder, installed, signal);
      await removeTree(join(folder, ".git"));
      const format = commit.length === SHA256_LENGTH ? "sha256" : "sha1";
      const fetch = ["fetch", "--depth=1", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", origin.top, commit];
      for (const step of [
        () => git(["init", "--template=", `--object-format=${format}`]),
        () => git([...fetch, "--keep", "--no-recurse-submodules"], { ...env, GIT_ALLOW_PROTOCOL: "file" }),
        () => git(["checkout", "--force", "-B", "main", commit]),
        () => git(["clean", "-ffdxq", ...ignoreRules.map((rule) => `--exclude=${rule}`)]),
      ]) {
        const { failed, stderr, shortMessage } = await step();
        if (failed) return failure("git_failed", stderr || (shortMessage ?? ""));
      }
      mkdirSync(join(folder, ".git", "info"), { recursive: true });
      writeFileSync(join(folder, ".git", "info", "exclude"), `${ignoreRules.join("\n")}\n`);
      const manifests = await git(["ls-files", "-z", ":(glob)**/package.json"]);
      linkLaterReleases(folder, copied, fieldsOf(manifests.stdout));
      return { ok: true };
    },

    async findCopyOf(commit) {
      const groups = installed.length > 0 ? tellingLines(commit) : [];
      if (groups.length === 0) return undefined;
      const patterns = groups.flat().flatMap((line) => ["-e", line]);
      const grep = ["--literal-pathspecs", "grep", "--no-index", "-I", "-F", "-o", "-z"];
      const { stdout } = await git([...grep, ...patterns, "--", ...installed]);
      const matches = new Map<string, Set<string>>();
      for (const [path = "", line = ""] of stdout.split("\n").map((match) => match.split("\0"))) {
        matches.set(path, (matches.get(path) ?? new Set()).add(line));
      }
      return [...matches].find(([, found]) => groups.some((lines) => lines.every((line) => found.has(line))))?.[0];
    },
  };
}
