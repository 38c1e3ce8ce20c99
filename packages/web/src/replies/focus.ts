import type { Excerpt, Outline, Ranked, Reader } from "@understudy/result-store";
import { jsonChars } from "@understudy/result-store/text";
import type { AssistModel } from "../assist/model.js";
import type { Selection } from "../assist/select.js";
import { SMALLEST_REPLY_CHARS } from "../options.js";
import type { Assist } from "../schemas.js";
import { listNote, type Note, noteField } from "./notes.js";

export type Focus = { passages: Excerpt[]; note?: string; assist?: Assist } & Partial<Outline>;

const DOUBTS: Partial<Record<Selection["quality"], string>> = {
  unmatched: "Nothing matches the query. Try other words, in the text's own language.",
  weak: "Weak match. Add synonyms, or read a section.",
  rejected: "Weak match: a model read the likeliest passages and found no answer.",
};
const SMALLEST_ASSISTED_CHARS = 600;
/** No smaller outline has room for a heading. */
const MIN_OUTLINE_CHARS = 100;
/** About ten headings. */
const USEFUL_OUTLINE_CHARS = 600;
/** Beside doubtful passages the outline takes this share, and whatever they leave up to half the reply. */
const OUTLINE_SHARE = 0.05;

/** The size of a whole reply: what was asked for, within what is possible. */
export function replyBudget(wanted: number, cap: number): number {
  return Math.min(cap, Math.max(SMALLEST_REPLY_CHARS, wanted));
}

/** The model, if a reply of `budget` code points has room to report its cost beside some text. */
export const modelFor = (budget: number, model: AssistModel | undefined) =>
  budget >= SMALLEST_ASSISTED_CHARS ? model : undefined;

/** The outline's fields, to be spread into a reply; none if the text has no headings or `budget` is too small. */
export function outlineFields(reader: Reader | undefined, budget: number): Partial<Outline> {
  const fields = budget < MIN_OUTLINE_CHARS ? undefined : reader?.outline(budget);
  return fields?.outline.length ? fields : {};
}

/** All of a short text, whether or not it matches, in fields that add at most `budget` code points to a reply. */
export function wholeTextFields(ranked: Ranked, notes: Note[], budget: number): Focus | undefined {
  const unmatched = !ranked.matched && "No word matches the query. This is all of the text.";
  const note = noteField([...notes, unmatched || missingNote(ranked)], budget);
  const passages = ranked.everything(budget - jsonChars({ passages: "", ...note }));
  return passages && { passages, ...note };
}

/** Fields that add at most `budget` code points to a reply. A doubtful match says so, and outlines `reader`. */
export function focusFields(
  reader: Reader | undefined,
  ranked: Ranked,
  selection: Selection,
  notes: Note[],
  budget: number,
): Focus {
  const { quality, assist, modelFailure } = selection;
  const doubt = DOUBTS[quality];
  const failed = modelFailure && `The model could not help (${modelFailure}).`;
  const missing = quality !== "unmatched" && missingNote(ranked, assist !== undefined);
  const remarks = { ...noteField([...notes, doubt, missing, failed], budget), ...(assist && { assist }) };
  const room = budget - jsonChars({ passages: "", ...remarks });
  const hasOutline = doubt && budget >= 2 * MIN_OUTLINE_CHARS && reader?.outline(0).total_headings;
  if (!hasOutline) return { passages: selection.best(room), ...remarks };
  const passages = selection.best(room - Math.floor(budget * OUTLINE_SHARE));
  const left = Math.min(room - jsonChars(passages), Math.floor(budget / 2));
  // A few headings say nothing of a page as a whole, but they can say where the next best matches are.
  const leads = left < USEFUL_OUTLINE_CHARS ? ranked.leads(left, passages) : undefined;
  return { passages, ...remarks, ...(leads?.outline.length ? leads : outlineFields(reader, left)) };
}

/** Says what was not found, so that a partial match is not taken for an answer. A model makes up for plain words. */
function missingNote({ missing, missingIdentifiers }: Ranked, isAssisted = false): Note {
  return listNote("Not found in the text", isAssisted ? missingIdentifiers : missing);
}
