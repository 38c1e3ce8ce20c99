import type { Excerpt, Outline, Ranked, Reader } from "@understudy/result-store";
import { clipText, jsonChars } from "@understudy/result-store/text";
import { SMALLEST_REPLY_CHARS } from "../options.js";

export type Focus = { passages: Excerpt[]; note?: string } & Partial<Outline>;

const NOTHING_MATCHES = "Nothing matches the query. Try other words, in the text's own language.";
/** The least that an outline, or a note beside passages, is worth. */
const MIN_EXTRA_CHARS = 100;

/** The size of a whole reply: what was asked for, within what is possible. */
export function replyBudget(wanted: number, cap: number): number {
  return Math.min(cap, Math.max(SMALLEST_REPLY_CHARS, wanted));
}

/** The outline's fields, to be spread into a reply; none if the text has no headings or `budget` is too small. */
export function outlineFields(reader: Reader, budget: number): Partial<Outline> {
  const fields = budget < MIN_EXTRA_CHARS ? undefined : reader.outline(budget);
  return fields?.outline.length ? fields : {};
}

/** Fields that add at most `budget` code points to a reply. When nothing matches, the outline shows what is there. */
export function focusFields(reader: Reader, ranked: Ranked, budget: number): Focus {
  if (!ranked.matched) {
    const empty = { passages: [], note: NOTHING_MATCHES };
    return { ...empty, ...outlineFields(reader, Math.floor((budget - jsonChars(empty)) / 2)) };
  }
  const note = budget >= 4 * MIN_EXTRA_CHARS ? noteFields(ranked) : {};
  return { passages: ranked.best(budget - jsonChars({ passages: "", ...note })), ...note };
}

/** Says which words were not found, so that a partial match is not taken for an answer. */
export function noteFields({ missing }: Ranked): { note?: string } {
  return missing.length === 0
    ? {}
    : { note: clipText(MIN_EXTRA_CHARS, `Not found in the text: ${missing.join(", ")}`) };
}
