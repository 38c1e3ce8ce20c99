import type { Blobs } from "../record/blobs.js";
import type { Content } from "../tree/tree.js";
import { sameVersion } from "../tree/version.js";
import { editsBetween } from "./lines.js";
import { mergeVersions } from "./merge.js";
import type { NetChange } from "./net.js";
import { textOf } from "./text.js";

/** Whether a file, as it is now, still holds a change, whatever else was done to it. */
export function holdsChange(now: Content, { before, after }: NetChange, blobs: Blobs): boolean {
  if (sameVersion(now.version, after)) return true;
  if (sameVersion(now.version, before) || !now.bytes || after?.type !== "file") return false;
  blobs.derive(now.bytes);
  const again = mergeVersions(before, now.version, after, blobs);
  if (again.clean) return sameVersion(again.version, now.version);
  const [old, changed, current] = [
    before?.type === "file" ? blobs.read(before) : Buffer.alloc(0),
    blobs.read(after),
    now.bytes,
  ];
  if (changed?.equals(current)) return true;
  const [oldLines, changedLines, currentLines] = [old, changed, current].map(
    (bytes) => bytes && textOf(bytes)?.lines.map((line) => line.replace(/[ \t\r\n]+/g, "")),
  );
  return !!oldLines && !!changedLines && !!currentLines && keepsEdits(oldLines, changedLines, currentLines);
}

/**
 * For a file that was edited in or beside the change, with spacing left out, as a formatter would alter it.
 * An edit is kept if half the lines that it added are there or, if it only removed lines, if they are not all back.
 */
function keepsEdits(old: readonly string[], changed: readonly string[], current: readonly string[]): boolean {
  const [oldKept, changedKept] = [survivors(old, current), survivors(changed, current)];
  return editsBetween(old, changed).every(({ oldStart, oldEnd, newStart, newEnd }) => {
    const added = changedKept.slice(newStart, newEnd).filter((_, index) => changed[newStart + index] !== "");
    if (added.length > 0) return added.filter(Boolean).length * 2 >= added.length;
    const removed = oldKept.slice(oldStart, oldEnd).filter((_, index) => old[oldStart + index] !== "");
    return removed.length === 0 || removed.includes(false);
  });
}

function survivors(lines: readonly string[], current: readonly string[]): boolean[] {
  const kept = lines.map(() => true);
  for (const { oldStart, oldEnd } of editsBetween(lines, current)) kept.fill(false, oldStart, oldEnd);
  return kept;
}
