import { join, resolve } from "node:path";
import { entryAt, fieldsOf, type Git, realPathOf, runGit, workTreeOf } from "@understudy/base";
import { filesOfSmallFolder } from "./small-folder.js";

export const IGNORED_KINDS = ["tracked", "untracked"] as const;
export type IgnoredKind = (typeof IGNORED_KINDS)[number];

const FLAGS = { tracked: ["--cached"], untracked: ["--others", "--directory"] };
/** With `-t`, each path follows one letter and a space. */
const UNTRACKED_TAG = "? ";
const GITLINK = "160000 ";

/**
 * The paths of these kinds that an ignore rule matches. Git stops at a repository inside its own, and ripgrep goes on
 * under that one's rules, so those are asked too.
 */
export async function listIgnored(
  git: Git,
  kinds: readonly IgnoredKind[],
  rules: readonly string[],
): Promise<{ kind: IgnoredKind; path: string }[]> {
  const list = async (...args: string[]) => fieldsOf((await runGit(git, ["ls-files", "-z", ...args])) ?? "");
  const hasSubmodules = entryAt(join(workTreeOf(git.cwd) ?? git.cwd, ".gitmodules")) !== undefined;
  const [own, staged, others] = await Promise.all([
    list("-t", "--ignored", ...kinds.flatMap((kind) => FLAGS[kind]), "--exclude-standard", ...rules),
    hasSubmodules ? list("--stage") : [],
    kinds.includes("untracked") && !filesOfSmallFolder(git.cwd) ? list("--others", "--exclude-standard", ...rules) : [],
  ]);
  const found = [
    own.map((entry) => ({
      kind: entry.startsWith(UNTRACKED_TAG) ? ("untracked" as const) : ("tracked" as const),
      path: entry.slice(UNTRACKED_TAG.length),
    })),
  ];
  async function addInner(folder: string, wanted: readonly IgnoredKind[]) {
    const cwd = resolve(git.cwd, folder);
    // A link could lead out of the workspace, or back to its top.
    if (cwd === git.cwd || realPathOf(cwd) !== cwd || !entryAt(join(cwd, ".git"))) return;
    const inner = await listIgnored({ ...git, cwd }, wanted, []);
    found.push(inner.map(({ kind, path }) => ({ kind, path: folder + path })));
  }
  for (const path of others) if (path.endsWith("/")) await addInner(path, ["untracked"]);
  for (const entry of staged) {
    if (entry.startsWith(GITLINK)) await addInner(`${entry.slice(entry.indexOf("\t") + 1)}/`, kinds);
  }
  return found.flat();
}
