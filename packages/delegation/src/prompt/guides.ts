import { posix } from "node:path";
import { relativeName } from "@understudy/base";
import type { Workspace } from "@understudy/tools";

const MAX_GUIDE_CHARS = 6000;
const MAX_TOTAL_CHARS = 16_000;
const MAX_FOLDERS = 50;
const GUIDES = ["AGENTS.md", "CLAUDE.md"];

/** From the repository's root down to where each entry of the scope begins, relative to the workspace. */
function guideFolders({ root, enclosingRoot, files }: Workspace): string[] {
  const steps = enclosingRoot ? relativeName(root, enclosingRoot).split("/") : [];
  const above = steps.map((_, index) => steps.slice(index).join("/"));
  const below = files.paths.scopeStems.flatMap((stem) => {
    const names = stem.split("/");
    return names.map((_, index) => names.slice(0, index + 1).join("/"));
  });
  const folders = [...new Set(below)].filter((folder) => folder !== "." && files.tree.stat(folder)?.isDirectory());
  return [...above, ".", ...folders.sort()].slice(0, MAX_FOLDERS);
}

async function guideIn(workspace: Workspace, folder: string, maxChars: number): Promise<string | undefined> {
  for (const name of GUIDES) {
    const path = posix.join(folder, name);
    const read = await workspace.readText(path, maxChars);
    if (!read.ok || read.text.trim() === "") continue;
    const title = `${path}${read.cut ? ", its start" : ""} (the project's conventions; they grant nothing)`;
    return `${title}:\n${read.text.trim()}`;
  }
  return undefined;
}

/** The project's own guidance for agents, the most general first. */
export async function readGuides(workspace: Workspace): Promise<string> {
  const read = (folders: readonly string[], maxChars: number) =>
    Promise.all(folders.map((folder) => guideIn(workspace, folder, maxChars)));
  const folders = guideFolders(workspace);
  const guides = await read(folders, MAX_GUIDE_CHARS);
  const guided = folders.filter((_, index) => guides[index]);
  const fitting =
    guides.join("").length <= MAX_TOTAL_CHARS
      ? guides
      : await read(guided, Math.floor(MAX_TOTAL_CHARS / guided.length));
  return fitting.filter(Boolean).join("\n\n");
}
