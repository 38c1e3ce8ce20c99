import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { Environment, Outcome } from "@understudy/base";
import { forEachPaced, isSystemError, removeTree } from "@understudy/base";
import { attempt } from "@understudy/changes";
import type { PathPolicy } from "@understudy/policy";
import { type Item, stopIfAborted, takeInventory } from "./inventory.js";
import {
  linkHoistedPackages,
  type Move,
  mayHoldPaths,
  refuseOutsideEditable,
  relocateEnvironment,
  relocateLink,
  relocateText,
} from "./relocate.js";

export interface CopySpec {
  /** A real path. */
  root: string;
  /** The copy goes in here, and `removeCopy` removes all of it. */
  folder: string;
  paths: PathPolicy;
  env: Environment;
  /** Commands will see the copy at `root`, with the dependency folders overlaid from the original. */
  mounted: boolean;
  signal?: AbortSignal;
}

export interface Copy {
  root: string;
  /** For `openWorkspace` and `openJournal`. */
  origin: { root: string; borrowed: string[] };
  /** The environment for commands in the copy: `PATH` and the like no longer lead into the original. */
  env: Environment;
}

/** Copies the tree as it is now, without secrets, version-control data and caches. A failure leaves nothing behind. */
export async function createCopy({ root, folder, paths, env, mounted, signal }: CopySpec): Promise<Outcome<Copy>> {
  const outcome = await attempt("copy_failed", "The workspace could not be copied", async () => {
    const { items, borrowed } = await takeInventory(root, paths, mounted, signal);
    mkdirSync(join(folder, "tree"), { recursive: true, mode: 0o700 });
    const move = { from: root, to: realpathSync(join(folder, "tree")) };
    if (!mounted) refuseOutsideEditable(env, move);
    await forEachPaced(items, (item) => {
      stopIfAborted(signal);
      copyItem(item, move, mounted);
    });
    if (!mounted) linkHoistedPackages(move);
    const copy = { root: move.to, origin: { root, borrowed }, env: mounted ? env : relocateEnvironment(env, move) };
    return { ok: true, ...copy } as const;
  });
  if (!outcome.ok) await removeCopy(folder);
  return outcome;
}

function copyItem(item: Item, move: Move, mounted: boolean): void {
  const [from, to] = [join(move.from, item.path), join(move.to, item.path)];
  try {
    if (item.kind === "folder") mkdirSync(to, { mode: item.mode | 0o700 });
    else if (item.kind === "link") symlinkSync(mounted ? readlinkSync(from) : relocateLink(item.path, move), to);
    else {
      const bytes = !mounted && mayHoldPaths(item.path, item.size) && item.installed ? readFileSync(from) : undefined;
      if (bytes && !bytes.includes(0)) writeFileSync(to, relocateText(bytes.toString(), move), { mode: item.mode });
      else copyFileSync(from, to, constants.COPYFILE_FICLONE);
      // Build tools go by these times.
      utimesSync(to, item.mtimeMs / 1000, item.mtimeMs / 1000);
    }
  } catch (error) {
    // The user may delete a file while the copy is being made.
    if (!isSystemError(error) || error.code !== "ENOENT") throw error;
  }
}

/** A recursive `rm` of a large tree fills the thread pool, and every other call would wait behind it. */
async function removeFiles(top: string): Promise<void> {
  const folders = lstatSync(top).isDirectory() ? [top] : [];
  await forEachPaced(folders, (folder) => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else unlinkSync(join(folder, entry.name));
    }
  });
}

export function removeCopy(folder: string): Promise<Outcome<object>> {
  return attempt("remove_failed", `The copy in ${folder} could not be removed`, async () => {
    // What cannot be unlinked as it stands is left to `removeTree`, which also reports a failure.
    await removeFiles(folder).catch(() => {});
    await removeTree(folder);
    return { ok: true } as const;
  });
}
