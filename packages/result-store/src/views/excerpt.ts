import type { Citation } from "../document/document.js";
import { clipText, fitText, jsonChars } from "../text/budget.js";

export type Excerpt = Citation & {
  text: string;
  /** The header row, when `text` starts below it in a table. */
  table_header?: string;
  /** Present when `text` holds only part of a block of code. */
  code_continues?: "before" | "after" | "both";
};

const MIN_TEXT_CHARS = 60;

/** Cuts an excerpt down to `budget` code points of JSON. A label is whole or absent; the offset still names its source. */
export function fitExcerpt({ text, heading, offset, ...labels }: Excerpt, budget: number): Excerpt {
  let kept: Omit<Excerpt, "text"> = { heading: clipText(Math.floor(budget / 4), heading), offset };
  for (const name of ["code_continues", "url", "entry", "table_header"] as const) {
    const more = { ...kept, [name]: labels[name] };
    if (labels[name] !== undefined && jsonChars({ text: "", ...more }) + MIN_TEXT_CHARS <= budget) kept = more;
  }
  return fitText(budget, text, (opening) => ({ text: opening, ...kept }));
}
