import { clipText, fitJson, jsonChars, sliceCodePoints } from "@understudy/result-store/text";
import type { CleanResult } from "../clean/search-results.js";
import type { WebReply } from "../reply.js";
import type { SearchOutput } from "../schemas.js";
import type { Answer } from "../upstream/answers.js";

const MAX_TITLE_CHARS = 240;
/** A result whose title and URL take this many times the median gives way first, wherever it stands. */
const OUTSIZED = 4;

/** All results if they fit. Otherwise summaries are cut to one length, and only then are results left out. */
export async function searchReply({ reader, archive }: Answer, cap: number): Promise<WebReply<SearchOutput>> {
  const { results } = reader.value as { results: CleanResult[] };
  if (reader.totalChars <= cap && results.every(({ content }) => content === undefined)) {
    return { ok: true, value: { results } };
  }
  const archived = await archive();
  if (!archived.ok) return archived;
  const shown = results.map(({ content: _content, ...result }) => ({
    ...result,
    title: clipText(MAX_TITLE_CHARS, result.title),
    summary: sliceCodePoints(result.summary, 0, cap),
  }));
  const build = (summaryChars: number): SearchOutput => ({
    results: shown.map((result) => ({ ...result, summary: sliceCodePoints(result.summary, 0, summaryChars) })),
    _result: { ...archived.value, total_results: results.length, shown_results: shown.length },
  });
  while (shown.length > 0 && jsonChars(build(0)) > cap) shown.splice(firstToGo(shown), 1);
  return { ok: true, value: fitJson(cap, cap, build) };
}

function firstToGo(results: CleanResult[]): number {
  const sizes = results.map((result) => jsonChars({ ...result, summary: "" }));
  const median = sizes.toSorted((a, b) => a - b)[(sizes.length - 1) >> 1] ?? 0;
  const largest = Math.max(...sizes);
  return largest > median * OUTSIZED ? sizes.lastIndexOf(largest) : sizes.length - 1;
}
