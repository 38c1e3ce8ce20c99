import { posix } from "node:path";

/** A change to more files than this reaches the host as counts by folder. */
export const MAX_LISTED_FILES = 20;

const MAX_GROUPS = 10;
const MAX_SINGLES = 10;
/** Fewer files than this are shorter to name than to count. */
const MIN_GROUP_FILES = 4;

export interface Grouping {
  /** By a glob that covers them. */
  groups: Map<string, string[]>;
  /** Those that are worth naming. */
  singles: Set<string>;
}

function groupAt(paths: readonly string[], depth: number): Grouping {
  const byFolder = new Map<string, string[]>();
  for (const path of paths) {
    const folder = path.split("/").slice(0, -1).slice(0, depth).join("/");
    const members = byFolder.get(folder) ?? [];
    byFolder.set(folder, members);
    members.push(path);
  }
  const grouping: Grouping = { groups: new Map(), singles: new Set() };
  for (const [folder, members] of byFolder) {
    if (members.length < MIN_GROUP_FILES) for (const path of members) grouping.singles.add(path);
    else {
      const isFlat = members.every((path) => posix.dirname(path) === (folder || "."));
      const [extension = "", ...others] = new Set(members.map((path) => posix.extname(path)));
      grouping.groups.set(posix.join(folder, isFlat ? "" : "**", `*${others.length > 0 ? "" : extension}`), members);
    }
  }
  return grouping;
}

/** The deepest grouping by folder that stays short. */
export function groupByFolder(paths: readonly string[]): Grouping {
  if (paths.length <= MAX_LISTED_FILES) return { groups: new Map(), singles: new Set(paths) };
  const deepest = paths.reduce((most, path) => Math.max(most, path.split("/").length - 1), 0);
  for (let depth = deepest; ; depth--) {
    const grouping = groupAt(paths, depth);
    if (depth === 0 || (grouping.groups.size <= MAX_GROUPS && grouping.singles.size <= MAX_SINGLES)) return grouping;
  }
}
