import { diff3Merge } from "node-diff3";
import { CHANGE_LIMITS } from "../limits.js";
import type { Blobs } from "../record/blobs.js";
import { sameVersion, type Version } from "../tree/version.js";
import { commonEnds, isQuickToMatch, linesOf } from "./lines.js";

export interface Merged {
  /** Where the two sides conflict, this has `ours`. */
  version: Version;
  clean: boolean;
}

/** Makes in `ours` the change that led from `base` to `theirs`. New contents are derived in `blobs`. */
export function mergeVersions(base: Version, ours: Version, theirs: Version, blobs: Blobs): Merged {
  if (sameVersion(base, ours)) return { version: theirs, clean: true };
  if (sameVersion(base, theirs) || sameVersion(ours, theirs)) return { version: ours, clean: true };
  const conflict = { version: ours, clean: false };
  if (ours?.type !== "file" || theirs?.type !== "file") return conflict;
  // Both created the same content, though not every disk keeps a mode.
  if (base?.type !== "file") return { version: ours, clean: base === null && ours.hash === theirs.hash };
  const mode = pick(base.mode, ours.mode, theirs.mode) ?? ours.mode;
  const hash = pick(base.hash, ours.hash, theirs.hash);
  if (hash !== undefined) return { version: { type: "file", hash, mode }, clean: true };
  const [o, a, b] = [base, ours, theirs].map((file) => {
    const bytes = blobs.read(file);
    // Latin-1 maps each byte to one character, so any encoding comes back as it was.
    return bytes && bytes.length <= CHANGE_LIMITS.textBytes && !bytes.includes(0)
      ? linesOf(bytes.toString("latin1"))
      : undefined;
  });
  const merged = o && a && b && mergeLines(o, a, b);
  if (!merged) return conflict;
  return {
    version: { type: "file", hash: blobs.derive(Buffer.from(merged.text, "latin1")), mode },
    clean: merged.clean,
  };
}

function pick<Value>(base: Value, ours: Value, theirs: Value): Value | undefined {
  if (base === ours) return theirs;
  return base === theirs || ours === theirs ? ours : undefined;
}

function mergeLines(base: string[], ours: string[], theirs: string[]): { text: string; clean: boolean } | undefined {
  const [head, tail] = commonEnds(base, ours, theirs);
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail);
  const [o, a, b] = [middle(base), middle(ours), middle(theirs)];
  if (!isQuickToMatch(o, a) || !isQuickToMatch(o, b)) return undefined;
  const regions = diff3Merge(a, o, b, { excludeFalseConflicts: true });
  const merged = regions.flatMap((region) => region.ok ?? region.conflict.a);
  return {
    text: [...base.slice(0, head), ...merged, ...base.slice(base.length - tail)].join(""),
    clean: regions.every((region) => region.ok),
  };
}
