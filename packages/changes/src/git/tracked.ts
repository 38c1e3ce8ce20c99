import { fieldsOf, type Git, runGit } from "@understudy/base";

export interface TrackedFiles {
  /** Object ids by path, relative to the folder that git runs in. Submodules are left out. */
  ids: Map<string, string>;
  /** Files whose state git does not follow: assumed unchanged, outside a sparse checkout or unmerged. */
  unfollowed: string[];
}

const LEAVES_FOLDER = /(?:^|\/)\.\.\//;

/** Undefined outside a repository. */
export async function listTracked(git: Git): Promise<TrackedFiles | undefined> {
  const output = await runGit(git, ["ls-files", "-z", "--stage", "-v"]);
  if (!output) return undefined;
  const tracked: TrackedFiles = { ids: new Map(), unfollowed: [] };
  // Each field is "<tag> <mode> <id> <stage>\t<path>".
  for (const field of fieldsOf(output)) {
    const tab = field.indexOf("\t");
    const path = field.slice(tab + 1);
    if (field.startsWith("160000", 2) || LEAVES_FOLDER.test(path)) continue;
    tracked.ids.set(path, field.slice(9, tab - 2));
    if (field[0] !== "H") tracked.unfollowed.push(path);
  }
  return tracked;
}

/** Tracked files whose bytes on disk come from a filter or another conversion that the blob cannot reproduce. */
export async function listConverted(git: Git): Promise<string[] | undefined> {
  const output = await runGit(git, ["ls-files", "-z", ".", ":(exclude,attr:!filter !ident !working-tree-encoding)"]);
  return output && fieldsOf(output);
}
