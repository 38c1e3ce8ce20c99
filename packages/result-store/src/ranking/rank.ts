import type { ChunkIndex } from "./chunk-index.js";
import type { Chunk } from "./chunks.js";
import { findOccurrences } from "./occurrences.js";
import { parseQuery, type Term, type Word } from "./query-terms.js";
import { scoreChunks } from "./score.js";

export type Ranking = {
  /** Best first. Empty when nothing matches. */
  best: Chunk[];
  /** Words of the query that occur nowhere, when that is worth saying. */
  missing: string[];
};

/** The share of a chunk's score that goes to the one before it and the one after it in the same section. */
const TO_PREVIOUS = 0.2;
const TO_NEXT = 0.25;
/** Chunks under this share of the best score are not worth a reader's attention. */
const FLOOR = 0.15;
const MAX_RANKED = 400;
/** A word in more than this share of a long page's chunks is no evidence that the page covers the query. */
const COMMON_SHARE = 0.25;
const LONG_PAGE_CHUNKS = 20;

export function rankChunks(index: ChunkIndex, query: string): Ranking {
  const { chunks } = index;
  const { terms, words } = parseQuery(query);
  const occurrences = findOccurrences(index, terms);
  const spread = (some: Term[]) => Math.max(0, ...some.map((term) => occurrences.get(term)?.chunks.length ?? 0));
  const absent = words.filter((word) => spread(word.evidence) === 0);
  const isFiller = ({ text, evidence }: Word) =>
    chunks.length >= LONG_PAGE_CHUNKS && text.length <= 4 && spread(evidence) > chunks.length * COMMON_SHARE;
  const present = words.filter((word) => spread([...word.evidence, ...word.hints]) > 0);
  if (present.length === 0 || (present.length < words.length && present.every(isFiller))) {
    return { best: [], missing: absent.map((word) => word.text) };
  }
  const scores = withNeighbours(chunks, scoreChunks(chunks, occurrences));
  const floor = scores.reduce((most, score) => Math.max(most, score), 0) * FLOOR;
  const best = chunks
    .map((_chunk, number) => number)
    .filter((number) => (scores[number] ?? 0) > floor)
    .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
  const mostlyAbsent = absent.length * 2 >= words.length;
  return {
    best: best.slice(0, MAX_RANKED).flatMap((number) => chunks[number] ?? []),
    missing: absent.filter((word) => mostlyAbsent || word.isIdentifier).map((word) => word.text),
  };
}

/** An answer often stands just beside the words of its question. */
function withNeighbours(chunks: Chunk[], own: Map<number, number>): Float64Array {
  const scores = new Float64Array(chunks.length);
  const continuesSection = (chunk?: Chunk) => chunk !== undefined && chunk.level === 0 && chunk.start > 0;
  const give = (number: number, share: number) => {
    scores[number] = (scores[number] ?? 0) + share;
  };
  for (const [number, score] of own) {
    give(number, score);
    if (continuesSection(chunks[number])) give(number - 1, score * TO_PREVIOUS);
    if (continuesSection(chunks[number + 1])) give(number + 1, score * TO_NEXT);
  }
  return scores;
}
