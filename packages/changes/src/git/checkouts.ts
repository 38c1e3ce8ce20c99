import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fieldsOf, type Git, gitFolderOf, runGit, workTreeOf } from "@understudy/base";

/** A place in the log of HEAD's moves. */
export interface HeadMark {
  log: string;
  size: number;
}

export function markHead(git: Git): HeadMark | undefined {
  const workTree = workTreeOf(git.cwd);
  if (!workTree) return undefined;
  try {
    const log = join(gitFolderOf(workTree), "logs", "HEAD");
    return { log, size: statSync(log).size };
  } catch {
    return undefined;
  }
}

/** The files that a checkout, pull, reset or rebase wrote since the mark, with their ids; null for a removal. */
export async function checkedOutSince(git: Git, { log, size }: HeadMark): Promise<Map<string, string | null>> {
  const written = new Map<string, string | null>();
  if ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) <= size) return written;
  const moves = readFileSync(log).subarray(size).toString();
  // A commit moves HEAD without writing a file.
  for (const [, from = "", to = ""] of moves.matchAll(/^([0-9a-f]+) ([0-9a-f]+) [^\t\n]*\t(?!commit)/gm)) {
    const args = ["diff-tree", "-z", "-r", "--raw", "--relative", "--no-renames", from, to];
    const fields = fieldsOf((await runGit(git, args)) ?? "");
    for (let at = 0; at < fields.length; at += 2) {
      const [, , , id = null, status] = fields[at]?.split(" ") ?? [];
      written.set(fields[at + 1] ?? "", status === "D" ? null : id);
    }
  }
  return written;
}
