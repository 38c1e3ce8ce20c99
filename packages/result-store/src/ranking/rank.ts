import type { ChunkIndex } from "./chunk-index.js";
import type { Chunk } from "./chunks.js";
import { parseQuery, type Term, type Word } from "./query-terms.js";
import { surveyTerms } from "./rarest.js";
import { scoreChunks } from "./score.js";

export type Ranking = {
  /** Best first. Empty when nothing matches. */
  best: Chunk[];
  /** Words of the query that occur nowhere, when that is worth saying. */
  missing: string[];
};

/** The share of a chunk's score that goes to the one before it and the one after it in the same section. */
const TO_PREVIOUS = 0.25;
const TO_NEXT = 0.3;
/** Chunks under this share of the best score are not worth a reader's attention. */
const FLOOR = 0.15;
const MAX_RANKED = 400;
/** A word in more than this share of a long page's chunks is no evidence that the page covers the query. */
const COMMON_SHARE = 0.25;
const LONG_PAGE_CHUNKS = 20;

export function rankChunks(index: ChunkIndex, query: string): Ranking {
  const { chunks } = index;
  const { terms, words } = parseQuery(query);
  const survey = surveyTerms(index, terms);
  const spread = (some: Term[]) => Math.max(0, ...some.map((term) => survey.spread.get(term) ?? 0));
  const absent = words.filter((word) => spread(word.evidence) === 0);
  const isFiller = ({ text, evidence }: Word) =>
    chunks.length >= LONG_PAGE_CHUNKS && text.length <= 4 && spread(evidence) > chunks.length * COMMON_SHARE;
  const present = words.filter((word) => spread([...word.evidence, ...word.hints]) > 0);
  if (present.length === 0 || (present.length < words.length && present.every(isFiller))) {
    return { best: [], missing: absent.map((word) => word.text) };
  }
  const scores = withNeighbours(chunks, scoreChunks(index, survey.rarest));
  const sorted = [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, MAX_RANKED);
  const floor = (sorted[0]?.[1] ?? 0) * FLOOR;
  const mostlyAbsent = absent.length * 2 >= words.length;
  return {
    best: sorted.flatMap(([number, score]) => (score > floor && chunks[number]) || []),
    missing: absent.filter((word) => mostlyAbsent || word.isIdentifier).map((word) => word.text),
  };
}

/** An answer often stands just beside the words of its question. */
function withNeighbours(chunks: Chunk[], own: { id: number; score: number }[]): Map<number, number> {
  const scores = new Map<number, number>();
  const continuesSection = (chunk?: Chunk) => chunk !== undefined && chunk.level === 0 && chunk.start > 0;
  const give = (number: number, share: number) => scores.set(number, (scores.get(number) ?? 0) + share);
  for (const { id: number, score } of own) {
    give(number, score);
    if (continuesSection(chunks[number])) give(number - 1, score * TO_PREVIOUS);
    if (continuesSection(chunks[number + 1])) give(number + 1, score * TO_NEXT);
  }
  return scores;
}
