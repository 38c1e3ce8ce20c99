import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ancestorsOf, clearPath, ifReachable, isWithin, namesIn, realPathOf, statOf } from "@understudy/base";

const MODULES = "node_modules";
const MAX_SIBLINGS = 500;

/**
 * Gives a mirror at its own path the project's neighbours, as links. The confinement still decides what may be read
 * through them. The two folders above the mirror must be ours.
 */
export function linkNeighbours(mirror: string, top: string): void {
  const [parent, grandparent] = [dirname(mirror), dirname(dirname(mirror))];
  mkdirSync(parent, { recursive: true });
  const former = namesIn(parent).map((name) => join(parent, name));
  for (const path of [...former, join(grandparent, MODULES)]) {
    if (path !== mirror) clearPath(path);
  }
  // Node looks for packages in every folder above, as from a worktree inside its main checkout.
  const outerModules = ancestorsOf(top)
    .map((folder) => join(folder, MODULES))
    .filter((folder) => existsSync(folder));
  const links = [
    ...[parent, grandparent].map((folder, index) => [outerModules[index], join(folder, MODULES)] as const),
    ...siblingsOf(top).map((sibling) => [sibling, join(parent, basename(sibling))] as const),
  ];
  for (const [target, link] of links) {
    if (target && link !== mirror) ifReachable(() => symlinkSync(target, link, "junction"));
  }
}

/** What `../library` names. Files and hidden folders are left out: a tool that finds settings it cannot read gives up. */
function siblingsOf(top: string): string[] {
  const names = namesIn(dirname(top)).filter((name) => !name.startsWith(".") && name !== MODULES);
  if (names.length > MAX_SIBLINGS) return [];
  return names
    .map((name) => join(dirname(top), name))
    .filter((path) => statOf(path)?.isDirectory() && !isWithin(realPathOf(path) ?? top, top));
}
