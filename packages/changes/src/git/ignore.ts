import { fieldsOf, type Git, runGit } from "@understudy/base";

export interface Candidate {
  /** Relative to the folder that git runs in. */
  path: string;
  isFolder: boolean;
}

/** The paths that the ignore rules match, tracked or not. They need not exist. */
export async function matchIgnoreRules(git: Git, candidates: readonly Candidate[]): Promise<Set<string>> {
  // "./" keeps a leading colon from being read as pathspec magic; a slash says "folder" of one that is not there.
  const input = candidates.map(({ path, isFolder }) => (isFolder ? `./${path}\0./${path}/\0` : `./${path}\0`));
  const output = await runGit(git, ["check-ignore", "-z", "--stdin", "--no-index", "--verbose"], input.join(""));
  const fields = fieldsOf(output ?? "");
  const ignored = new Set<string>();
  for (let at = 0; at < fields.length; at += 4) {
    const [pattern = "", asked = ""] = fields.slice(at + 2, at + 4);
    if (pattern.startsWith("!")) continue;
    if (!asked.endsWith("/")) ignored.add(asked.slice(2));
    // "logs/*" also matches "logs/", without ignoring the folder itself.
    else if (pattern.endsWith("/")) ignored.add(asked.slice(2, -1));
  }
  return ignored;
}

/** Those of a few files that are ignored and untracked; undefined outside a repository. */
export async function listIgnoredFiles(git: Git, paths: readonly string[]): Promise<string[] | undefined> {
  const output = await runGit(git, ["check-ignore", "-z", "--stdin"], paths.map((path) => `./${path}\0`).join(""));
  return output && fieldsOf(output).map((path) => path.slice(2));
}
