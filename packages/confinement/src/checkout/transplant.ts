import { mkdirSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Environment, entryAt, forEachPaced, namesIn, realPathOf } from "@understudy/base";
import { copyEntry, link, writeMoved } from "../layer/mirror/copy.js";
import { relocateGenerated } from "../layer/mirror/generated.js";
import { createMove, relocateLink } from "../layer/mirror/move.js";
import { createRelocation } from "../layer/mirror/relocation.js";
import { stampOf } from "../layer/mirror/stamp.js";

/** A project's folder, and a second checkout of it. */
interface Folders {
  from: string;
  to: string;
}

/**
 * Copies installed files and folders into another checkout, so that their links, launchers and editable installs
 * lead there. Paths are from the project's top, with `/`. Gives those of the files copied. Throws what the disk refuses.
 */
export async function copyInstalled(
  { from, to }: Folders,
  paths: readonly string[],
  { omits, signal }: { omits(path: string): boolean; signal: AbortSignal },
): Promise<string[]> {
  const move = createMove(from, to);
  const copied: string[] = [];
  // A worktree's `node_modules` may itself be a link to another checkout's.
  const pending = paths.map((path) => ({ path, source: realPathOf(join(from, path)) ?? "" }));
  for (const path of paths) mkdirSync(dirname(join(to, path)), { recursive: true });
  await forEachPaced(pending, ({ path, source }) => {
    const stats = signal.aborted || omits(path) ? undefined : entryAt(source);
    if (stats?.isDirectory()) {
      mkdirSync(join(to, path), { recursive: true });
      for (const name of namesIn(source)) pending.push({ path: `${path}/${name}`, source: join(source, name) });
    } else if (stats?.isSymbolicLink()) {
      link(relocateLink(path, readlinkSync(source), move), source, join(to, path));
    } else if (stats?.isFile()) {
      const stamp = stampOf(stats);
      const moved = relocateGenerated(path, stamp, move, { get: () => undefined });
      if (moved) writeMoved(join(to, path), moved, stamp);
      else copyEntry(source, join(to, path), stamp);
      copied.push(path);
    }
  });
  return copied;
}

/** The variables as they would be in the other checkout. An editable install from outside then imports from there. */
export function moveEnvironment({ from, to }: Folders, env: Environment): Environment {
  const set = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  return createRelocation(createMove(from, to)).environment(Object.fromEntries(set));
}
