import type { ChunkIndex } from "./chunk-index.js";
import type { Chunk } from "./chunks.js";
import { findOccurrences } from "./occurrences.js";
import { parseQuery, type Word } from "./query-terms.js";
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
  const occurrences = findOccurrences(index, terms);
  const spread = (word: Word) => Math.max(...word.evidence.map((term) => occurrences.get(term)?.chunks.length ?? 0));
  const absent = words.filter((word) => spread(word) === 0);
  const isFiller = (word: Word) =>
    chunks.length >= LONG_PAGE_CHUNKS && word.text.length <= 4 && spread(word) > chunks.length * COMMON_SHARE;
  if (absent.length === words.length || (absent.length > 0 && words.every((w) => absent.includes(w) || isFiller(w)))) {
    return { best: [], missing: absent.map((word) => word.text) };
  }
  const scores = withNeighbours(chunks, scoreChunks(chunks, occurrences));
  const sorted = [...scores].sort(([a, first], [b, second]) => second - first || a - b).slice(0, MAX_RANKED);
  const floor = (sorted[0]?.[1] ?? 0) * FLOOR;
  const mostlyAbsent = absent.length * 2 >= words.length;
  return {
    best: sorted.flatMap(([number, score]) => (score >= floor && chunks[number]) || []),
    missing: absent.filter((word) => mostlyAbsent || word.isIdentifier).map((word) => word.text),
  };
}

/** An answer often stands just beside the words of its question. */
function withNeighbours(chunks: Chunk[], own: Map<number, number>): Map<number, number> {
  const scores = new Map(own);
  const continuesSection = (chunk?: Chunk) => chunk !== undefined && chunk.level === 0 && chunk.start > 0;
  const give = (number: number, share: number) => scores.set(number, (scores.get(number) ?? 0) + share);
  for (const [number, score] of own) {
    if (continuesSection(chunks[number])) give(number - 1, score * TO_PREVIOUS);
    if (continuesSection(chunks[number + 1])) give(number + 1, score * TO_NEXT);
  }
  return scores;
}
