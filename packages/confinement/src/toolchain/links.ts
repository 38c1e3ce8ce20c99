import { readlinkSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ifReachable } from "@understudy/base";

const MAX_LINKS = 5;

/** The folders through which a link leads to its program. In a sandbox that lacks one of them, it leads nowhere. */
export function foldersBehind(link: string, linksLeft = MAX_LINKS): string[] {
  const target = linksLeft > 0 && ifReachable(() => readlinkSync(link));
  if (!target) return [];
  const next = resolve(dirname(link), target);
  return [dirname(next), ...foldersBehind(next, linksLeft - 1)];
}
