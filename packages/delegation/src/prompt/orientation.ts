import type { Workspace } from "@understudy/tools";

const MAX_LISTED_CHARS = 2500;
/** Enough paths to see a large project's shape without holding them all. */
const MAX_SURVEYED_PATHS = 5000;

/** Paths cut at `depth` folders, each folder standing once with its count. */
function foldAt(paths: readonly string[], depth: number): string {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const names = path.split("/");
    const shown = names.length > depth ? `${names.slice(0, depth).join("/")}/` : path;
    counts.set(shown, (counts.get(shown) ?? 0) + 1);
  }
  return [...counts].map(([shown, count]) => (shown.endsWith("/") ? `${shown} (${count})` : shown)).join("\n");
}

/** Every path if they fit; else the deepest view of the tree that does. */
export async function describeFiles(workspace: Workspace, scope: readonly string[] | undefined): Promise<string> {
  const listed = await workspace.listFiles({ globs: scope, limit: MAX_SURVEYED_PATHS });
  if (!listed.ok || listed.total === 0) return "";
  const title = scope ? "Files in scope" : "Files";
  const whole = listed.paths.join("\n");
  if (whole.length <= MAX_LISTED_CHARS) return `${title}:\n${whole}`;
  let view = foldAt(listed.paths, 1);
  for (let depth = 2; view.length <= MAX_LISTED_CHARS; depth++) {
    const deeper = foldAt(listed.paths, depth);
    if (deeper.length > MAX_LISTED_CHARS) break;
    view = deeper;
  }
  const cut = view.length > MAX_LISTED_CHARS ? view.slice(0, view.lastIndexOf("\n", MAX_LISTED_CHARS)) : view;
  const partial = cut !== view || listed.total > listed.paths.length ? "; only the first are shown" : "";
  return `${title} (${listed.total}, folders with their counts${partial}):\n${cut}`;
}
