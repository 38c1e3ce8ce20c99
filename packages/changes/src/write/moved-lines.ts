import { CHANGE_LIMITS } from "../limits.js";
import type { Blobs } from "../record/blobs.js";
import type { Step } from "../record/lines.js";
import type { View } from "../tree/tree.js";

/** Indentation may change in a move, and a line of brackets is nobody's work. */
function linesIn(bytes: Buffer | undefined): Set<string> {
  const lines = bytes?.subarray(0, CHANGE_LIMITS.textBytes).toString("latin1").split("\n") ?? [];
  return new Set(lines.map((line) => line.trim()).filter((line) => /[\w\x80-\xff]/.test(line)));
}

/**
 * The steps that would remove the last copy of a line, because the job moved it from or to a file that is `stuck` and
 * will not get it. Undoing half of a rename would leave neither file.
 */
export function halvesOfMoves(
  steps: readonly Step[],
  stuck: readonly Pick<Step, "path" | "after">[],
  view: View,
  blobs: Blobs,
): Set<Step> {
  const held = new Set<Step>();
  const owed = new Set<string>();
  for (let newlyStuck = stuck; newlyStuck.length > 0; ) {
    const known = owed.size;
    for (const { path, after } of newlyStuck) {
      const present = linesIn(view.read(path).bytes);
      for (const line of linesIn(blobs.read(after))) if (!present.has(line)) owed.add(line);
    }
    if (owed.size === known) break;
    const halves = steps.filter((step) => {
      const wanted = held.has(step) ? [] : [...linesIn(blobs.read(step.before))].filter((line) => owed.has(line));
      const kept = wanted.length > 0 ? linesIn(blobs.read(step.after)) : undefined;
      return wanted.some((line) => !kept?.has(line));
    });
    for (const step of halves) held.add(step);
    newlyStuck = halves;
  }
  return held;
}
