import { clipText, fitJson, jsonChars, sliceCodePoints } from "@understudy/result-store/text";
import type { CleanResult } from "../clean/search-results.js";
import type { WebReply } from "../reply.js";
import type { SearchInput, SearchOutput } from "../schemas.js";
import type { Answer } from "../upstream/answers.js";
import type { Found } from "../upstream/search.js";
import { noteField, unknownArgumentsNote, unsavedNote } from "./notes.js";

const MAX_TITLE_CHARS = 240;
/** A result whose title and URL take this many times the median gives way first, wherever it stands. */
const OUTSIZED = 4;
const UNRELATED = {
  note: "The search engine rates every result as unrelated to the query. Check its spelling, or use other words.",
  results: 3,
  chars: 1024,
};

/** All results if they fit. Otherwise summaries are cut to one length, and only then are results left out. */
export async function listingReply(
  { reader, archive }: Answer,
  input: SearchInput,
  cap: number,
): Promise<WebReply<SearchOutput>> {
  const { results, unrelated, note } = reader.value as Found;
  const budget = unrelated ? UNRELATED.chars : cap;
  const notes = [unrelated && UNRELATED.note, unknownArgumentsNote(input), note];
  const whole = { results, ...noteField(notes, budget) };
  if (results.every(({ content }) => content === undefined) && jsonChars(whole) <= budget) {
    return { ok: true, value: whole };
  }
  const archived = await archive();
  const remark = noteField([!archived.ok && unsavedNote(archived), ...notes], budget);
  const shown = results.slice(0, unrelated && UNRELATED.results).map(({ content: _content, ...result }) => ({
    ...result,
    title: clipText(MAX_TITLE_CHARS, result.title),
    summary: sliceCodePoints(result.summary, 0, budget),
  }));
  const build = (summaryChars: number): SearchOutput => ({
    results: shown.map((result) => ({ ...result, summary: sliceCodePoints(result.summary, 0, summaryChars) })),
    ...remark,
    ...(archived.ok && { _result: { ...archived.value, total_results: results.length, shown_results: shown.length } }),
  });
  while (shown.length > 0 && jsonChars(build(0)) > budget) shown.splice(firstToGo(shown), 1);
  return { ok: true, value: fitJson(budget, budget, build) };
}

function firstToGo(results: CleanResult[]): number {
  const sizes = results.map((result) => jsonChars({ ...result, summary: "" }));
  const median = sizes.toSorted((a, b) => a - b)[(sizes.length - 1) >> 1] ?? 0;
  const largest = Math.max(...sizes);
  return largest > median * OUTSIZED ? sizes.lastIndexOf(largest) : sizes.length - 1;
}
