import { childOf } from "./disk.js";
import { checkedOutSince, isCheckoutOf, markHead } from "./git/index.js";
import type { Blobs } from "./record/blobs.js";
import type { Step } from "./record/log.js";
import type { PendingCommand } from "./record/pending.js";
import type { Version } from "./record/version.js";
import type { Difference, Tree } from "./watch/tree.js";

export function markHeads({ repositories }: Tree): PendingCommand["heads"] {
  return repositories.all.flatMap((repository) => {
    const git = repository.plain ? undefined : repositories.gitFor(repository);
    const mark = git && markHead(git);
    return mark ? [[repository.folder, mark]] : [];
  });
}

/** Blames the command for each difference, except what a user's checkout or pull wrote meanwhile. */
export async function attributeToCommand(
  differences: readonly Difference[],
  { repositories }: Tree,
  heads: PendingCommand["heads"],
  blobs: Blobs,
): Promise<Step[]> {
  const checkedOut = new Map<string, string | null>();
  for (const [folder, mark] of differences.length > 0 ? heads : []) {
    const git = repositories.gitFor({ folder });
    for (const [path, id] of git ? await checkedOutSince(git, mark) : []) checkedOut.set(childOf(folder, path), id);
  }
  return differences.map((difference) => {
    const id = checkedOut.get(difference.path);
    return { ...difference, by: id !== undefined && holds(difference.after, id, blobs) ? "unknown" : "command" };
  });
}

function holds(version: Version, id: string | null, blobs: Blobs): boolean {
  if (version === null || id === null) return version === id;
  if (version.type === "unread") return true;
  const bytes = version.type === "link" ? Buffer.from(version.target) : blobs.read(version.hash);
  return bytes !== undefined && isCheckoutOf(id, bytes);
}
