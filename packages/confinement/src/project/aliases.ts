import { lstatSync } from "node:fs";
import { join } from "node:path";
import { ifReachable, isWithin, realPathOf, relativeName } from "@understudy/base";
import { childOf } from "./project.js";
import type { Survey } from "./survey.js";

/** What a link leads to, if that is in the project and does not hold the link or the workspace. */
export function targetOf(link: string, top: string, root: string): string | undefined {
  const target = realPathOf(join(top, link));
  if (!target || !isWithin(target, top) || isWithin(root, target) || isWithin(join(top, link), target))
    return undefined;
  return relativeName(top, target);
}

/** Other names of these files. The search looks at every file, so it is made only when a link count calls for it. */
export function hardLinksTo(files: readonly string[], top: string, survey: Survey): string[] {
  const identity = (path: string) => {
    const stats = ifReachable(() => lstatSync(join(top, path), { bigint: true }));
    return stats?.isFile() && stats.nlink > 1 ? `${stats.dev} ${stats.ino}` : "";
  };
  const wanted = new Set(files.map(identity).filter(Boolean));
  if (wanted.size === 0) return [];
  return [...survey.listings].flatMap(([folder, { names }]) =>
    names.map((name) => childOf(folder, name)).filter((path) => wanted.has(identity(path))),
  );
}
