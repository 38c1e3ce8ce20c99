import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ifReachable, isWithin, realPathOf, statOf } from "@understudy/base";
import type { PathPolicy } from "@understudy/policy";
import type { Entry } from "../backends/confinement.js";
import type { Finding } from "./survey.js";

/** The findings themselves or, for links, what they lead to within `top`. */
export function followLinks(findings: readonly Finding[], top: string, root: string): Entry[] {
  return findings.flatMap(({ path, isFolder, isLink }) => {
    if (!isLink) return [{ path, isFolder }];
    const target = realPathOf(path);
    if (!target || !isWithin(target, top) || isWithin(root, target)) return [];
    return [{ path: target, isFolder: statOf(target)?.isDirectory() === true }];
  });
}

/** Other names of secret files. The search looks at every file, so it is made only when a link count calls for it. */
export function hardLinksTo(secrets: readonly Entry[], top: string, paths: PathPolicy): Entry[] {
  const identity = (path: string) => {
    const stats = ifReachable(() => lstatSync(path, { bigint: true }));
    return stats?.isFile() && stats.nlink > 1 ? `${stats.dev} ${stats.ino}` : "";
  };
  const wanted = new Set(secrets.map(({ path }) => identity(path)).filter(Boolean));
  const search = (folder: string): Entry[] =>
    (ifReachable(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) return wanted.has(identity(path)) ? [{ path, isFolder: false }] : [];
      return paths.isDependency(entry.name) || paths.isVcsInternal(entry.name) ? [] : search(path);
    });
  return wanted.size > 0 ? search(top) : [];
}
