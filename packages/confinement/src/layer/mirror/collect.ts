import { mkdtempSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { forEachPaced, ifReachable } from "@understudy/base";
import type { LayerChange, LayerRun } from "../layer.js";
import { writeMoved } from "./copy.js";
import type { Move } from "./move.js";
import type { Leftover, Leftovers } from "./overrides.js";
import { digestOf } from "./scan.js";
import { isFile, isFolder, isLink, modeOf, type Stamp, sizeOf } from "./stamp.js";
import type { MirrorParts, Sync } from "./sync.js";

const MAX_MOVED_BACK_BYTES = 1024 * 1024;

/** Turns what a command did to the mirror into leftovers of its layer, and lists the changes among them. */
export async function collectLeftovers(
  parts: MirrorParts,
  sync: Sync,
  leftovers: Leftovers,
): Promise<Pick<LayerRun, "changes" | "removedFolders">> {
  const { spec, project, tree, repositories } = parts;
  const back = parts.move?.reversed();
  const changes: LayerChange[] = [];
  const removedFolders: string[] = [];

  function isAsBeneath(path: string, stamp: Stamp): boolean {
    const { stamp: former, file } = sync.beneath(path);
    if (!former || !file || stamp[0] !== former[0] || isFolder(stamp)) return false;
    if (isLink(stamp)) return readlinkSync(tree.locate(path)) === ifReachable(() => readlinkSync(file));
    if (modeOf(stamp) !== modeOf(former) || sizeOf(stamp) !== sizeOf(former)) return false;
    return digestOf(file) === (digestOf(tree.locate(path)) ?? "");
  }

  await forEachPaced(await tree.snapshot.refresh(), ([path, former]) => {
    if (repositories.noteChange(path)) return;
    let stamp = tree.snapshot.get(path);
    // A socket or a pipe is of no use once its command has ended.
    if (stamp && !isFolder(stamp) && !isFile(stamp) && !isLink(stamp)) {
      tree.remove(path);
      stamp = undefined;
      if (!former) return;
    }
    const isListed = !spec.isDependency(path) && !spec.isVcsInternal(path) && project.treatmentOf(path) !== "lent";
    const earlier = leftovers.get(path);
    const isOnlyTouched = isListed && stamp !== undefined && isAsBeneath(path, stamp);
    const leftover: Leftover = { source: "command", stamp, beneath: sync.beneath(path).stamp, isOnlyTouched };
    if (stamp || leftover.beneath) leftovers.set(path, leftover);
    else leftovers.delete(path);
    sync.noteLeftover(path, leftovers.get(path));

    if (!isListed || (isOnlyTouched && (!earlier || earlier.isOnlyTouched))) return;
    if (isFolder(former) && !isFolder(stamp) && isFolder(project.snapshot.get(path))) removedFolders.push(path);
    if (stamp && !isFolder(stamp)) changes.push(changeAt(path, stamp, parts, back));
    else if (former && !isFolder(former)) changes.push({ path, file: null });
  });
  return { changes, removedFolders };
}

/** What lands must name the project, never the mirror. Most changes are build output, so none is read until asked for. */
function changeAt(path: string, stamp: Stamp, { tree, slot }: MirrorParts, back: Move | undefined): LayerChange {
  const written = tree.locate(path);
  if (!back || sizeOf(stamp) > MAX_MOVED_BACK_BYTES) return { path, file: written };
  let file: string | undefined;
  return {
    path,
    get file() {
      file ??= ifReachable(() => movedBack(written, stamp, back, slot.shelf)) ?? written;
      return file;
    },
  };
}

function movedBack(file: string, stamp: Stamp, back: Move, folder: string): string | undefined {
  const bytes = isLink(stamp) ? readlinkSync(file, "buffer") : readFileSync(file);
  const moved = !bytes.includes(0) && back.bytes(bytes);
  if (!moved) return undefined;
  const copy = join(mkdtempSync(join(folder, "landing-")), "file");
  if (isLink(stamp)) symlinkSync(moved, copy);
  else writeMoved(copy, moved, stamp);
  return copy;
}
