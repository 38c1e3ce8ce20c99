import type { Document, Part } from "../document/document.js";
import { headingLabel } from "../document/heading-label.js";
import { jsonChars } from "../text/budget.js";

export type OutlineEntry = { heading: string; level: number; offset: number };
export type Outline = { outline: OutlineEntry[]; total_headings: number };

/** No entry takes fewer code points, so longer lists need not be built to know that they do not fit. */
const SMALLEST_ENTRY = 36;
/** With fewer whole levels' entries than this, part of the next level is more useful than none of it. */
const ENOUGH_ENTRIES = 12;

/** The upper levels of headings that fit `budget` code points of JSON. A level too long for it is sampled evenly. */
export function outlineOf({ parts }: Document, budget: number): Outline {
  const total = parts.reduce((sum, part) => sum + part.headings.starts.length, 0);
  let outline: OutlineEntry[] = [];
  const fits = (entries: OutlineEntry[]) => jsonChars({ outline: entries, total_headings: total }) <= budget;
  for (let level = 1; level <= 6; level++) {
    const count = parts.reduce((sum, part) => part.headings.levels.reduce((n, l) => n + Number(l === level), sum), 0);
    let size = Math.min(count, Math.floor(budget / SMALLEST_ENTRY));
    let extended = [...outline, ...sample(parts, level, count, size)];
    if (size < count || !fits(extended)) {
      if (outline.length >= ENOUGH_ENTRIES) break;
      while (size > 0 && !fits(extended)) {
        size = Math.floor(size * 0.85);
        extended = [...outline, ...sample(parts, level, count, size)];
      }
    }
    outline = extended;
    if (size < count) break;
  }
  return { outline: outline.sort((a, b) => a.offset - b.offset), total_headings: total };
}

/** `size` of the `count` headings of one level, evenly spread. */
function sample(parts: Part[], level: number, count: number, size: number): OutlineEntry[] {
  const entries: OutlineEntry[] = [];
  let seen = 0;
  for (const part of parts) {
    const { starts, levels } = part.headings;
    for (let number = 0; number < starts.length && entries.length < size; number++) {
      if (levels[number] !== level || seen++ * size < entries.length * count) continue;
      const start = starts[number] ?? 0;
      entries.push({ heading: headingLabel(part.text, start), level, offset: part.offsetAt(start) });
    }
  }
  return entries;
}
