import { nameOf } from "../document/definition-names.js";
import type { Document, Part, Region } from "../document/document.js";
import { headingLabel } from "../document/heading-label.js";
import { headingBefore } from "../document/headings.js";
import { stretchAt } from "../document/stretch.js";
import { jsonChars } from "../text/budget.js";

export type OutlineItem = { heading: string; level: number; offset: number };
export type Outline = { outline: OutlineItem[]; total_headings: number };

/** No item takes fewer code points, so longer lists need not be built to know that they do not fit. */
const SMALLEST_ITEM = 36;
/** With fewer whole levels' items than this, part of the next level is more useful than none of it. */
const ENOUGH_ITEMS = 12;

/** The upper levels of headings that fit `budget` code points of JSON. A level too long for it is sampled evenly. */
export function outlineOf({ parts }: Document, budget: number): Outline {
  const total = countHeadings(parts);
  let outline: OutlineItem[] = [];
  const fits = (items: OutlineItem[]) => jsonChars({ outline: items, total_headings: total }) <= budget;
  for (let level = 1; level <= 6; level++) {
    const count = parts.reduce((sum, part) => part.headings.levels.reduce((n, l) => n + Number(l === level), sum), 0);
    let size = Math.min(count, Math.floor(budget / SMALLEST_ITEM));
    let extended = [...outline, ...sample(parts, level, count, size)];
    if (size < count || !fits(extended)) {
      if (outline.length >= ENOUGH_ITEMS) break;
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

/** The entries or headings above these regions, for as many of the first as fit `budget` code points of JSON. */
export function outlineAbove(parts: Part[], regions: Region[], budget: number): Outline {
  const result: Outline = { outline: [], total_headings: countHeadings(parts) };
  for (const region of regions) {
    const item = itemAbove(region);
    if (!item || result.outline.some(({ offset }) => offset === item.offset)) continue;
    if (jsonChars(result) + jsonChars(item) + ",".length > budget) break;
    result.outline.push(item);
  }
  return result;
}

/** An entry stands one level below its heading. */
function itemAbove({ part, start }: Region): OutlineItem | undefined {
  const { text, headings } = part;
  const number = headingBefore(headings, start);
  const [headingStart, level = 0] = [headings.starts[number], headings.levels[number]];
  const inner = stretchAt(part.definitions(), start);
  const definition = inner?.parent ?? inner;
  const entry = definition && nameOf(definition);
  if (entry) return { heading: entry, level: level + 1, offset: part.offsetAt(definition.start) };
  if (headingStart === undefined) return undefined;
  return { heading: headingLabel(text, headingStart), level, offset: part.offsetAt(headingStart) };
}

const countHeadings = (parts: Part[]) => parts.reduce((sum, part) => sum + part.headings.starts.length, 0);

/** `size` of the `count` headings of one level, evenly spread. */
function sample(parts: Part[], level: number, count: number, size: number): OutlineItem[] {
  const items: OutlineItem[] = [];
  let seen = 0;
  for (const part of parts) {
    const { starts, levels } = part.headings;
    for (let number = 0; number < starts.length && items.length < size; number++) {
      if (levels[number] !== level || seen++ * size < items.length * count) continue;
      const start = starts[number] ?? 0;
      items.push({ heading: headingLabel(part.text, start), level, offset: part.offsetAt(start) });
    }
  }
  return items;
}
