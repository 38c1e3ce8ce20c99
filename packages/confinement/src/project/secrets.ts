import { join } from "node:path";
import { entryAt, namesIn } from "@understudy/base";
import { hardLinksTo, targetOf } from "./aliases.js";
import { childOf, foldersAbove, type Project } from "./project.js";
import type { Survey } from "./survey.js";
import type { FindTracked } from "./tracked.js";

/** How a command sees the project's secret files. Paths are from its top. */
export interface Secrets {
  hidden: string[];
  /** Tracked and unchanged, so a command could read them from git anyway. */
  visible: string[];
  /** Tracked but changed since, perhaps to real credentials: commands see git's version. */
  asCommitted: Map<string, Buffer>;
}

export async function sortSecrets(
  project: Project,
  root: string,
  survey: Survey,
  findTracked: FindTracked,
): Promise<Secrets> {
  const { top } = project;
  const named = survey.findings.filter(({ kind }) => kind === "secret" || kind === "socket");
  const reach = ({ path, isLink }: (typeof named)[number]) => (isLink ? (targetOf(path, top, root) ?? []) : path);
  const reached = named.flatMap(reach);
  const all = [...new Set([...reached, ...hardLinksTo(reached, top, survey)])];
  const tracked = await findTracked(all, survey);
  const withTracked = new Set([...tracked.keys()].flatMap(foldersAbove));

  const secrets: Secrets = { hidden: [], visible: [], asCommitted: new Map() };
  const pending = [...all];
  const listed = new Set(named.filter(({ path }) => project.isListedSecret(path)).flatMap(reach));
  for (const path of pending) {
    const isListed = listed.has(path) || project.isListedSecret(path);
    const file = isListed ? undefined : tracked.get(path);
    const names =
      !isListed && withTracked.has(path) && entryAt(join(top, path))?.isDirectory() && namesIn(join(top, path));
    if (names && names.length > 0) for (const name of names) pending.push(childOf(path, name));
    else if (file?.isUnchanged()) secrets.visible.push(path);
    else {
      const content = await file?.content();
      if (content) secrets.asCommitted.set(path, content);
      else secrets.hidden.push(path);
    }
  }
  return secrets;
}
