import type { Region } from "../document/document.js";
import type { ChunkIndex } from "./chunk-index.js";
import type { Chunk } from "./chunks.js";
import { parseQuery, type Term, type Word } from "./query-terms.js";
import { surveyTerms } from "./rarest.js";
import { scoreChunks } from "./score.js";
import { type Strength, strengthOf } from "./strength.js";

export type Ranking = {
  /** Best first. Empty when nothing matches. */
  best: Chunk[];
  /** What follows them, too weak to be shown unread. */
  runnersUp: Chunk[];
  strength: Strength;
  /** Words of the query that occur nowhere, when that is worth saying. */
  missing: string[];
  missingIdentifiers: string[];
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
/** Enough to decide between equal matches, too little to hide a far better one elsewhere. */
const FAVOUR = 2;

/** Matches within `favoured` count more. */
export function rankChunks(index: ChunkIndex, text: string, favoured?: Region): Ranking {
  const { chunks } = index;
  const query = parseQuery(text);
  const { terms, words } = query;
  const survey = surveyTerms(index, terms);
  const spread = (some: Term[]) => Math.max(0, ...some.map((term) => survey.spread.get(term) ?? 0));
  const absent = words.filter((word) => spread(word.evidence) === 0);
  const missingIdentifiers = absent.filter((word) => word.isIdentifier).map((word) => word.text);
  const isFiller = ({ text, evidence, isIdentifier }: Word) =>
    !isIdentifier &&
    chunks.length >= LONG_PAGE_CHUNKS &&
    text.length <= 4 &&
    spread(evidence) > chunks.length * COMMON_SHARE;
  const present = words.filter((word) => spread([...word.evidence, ...word.hints]) > 0);
  if (present.length === 0 || (present.length < words.length && present.every(isFiller))) {
    return { best: [], runnersUp: [], strength: "weak", missing: absent.map((word) => word.text), missingIdentifiers };
  }
  const isFavoured = (chunk?: Chunk) =>
    chunk && chunk.part === favoured?.part && chunk.start >= favoured.start && chunk.start < favoured.end;
  const sorted = [...withNeighbours(chunks, scoreChunks(index, survey.rarest, favoured && isFavoured))]
    .map(([number, score]) => ({ number, score: isFavoured(chunks[number]) ? score * FAVOUR : score }))
    .sort((a, b) => b.score - a.score || a.number - b.number)
    .slice(0, MAX_RANKED);
  const floor = (sorted[0]?.score ?? 0) * FLOOR;
  const mostlyAbsent = absent.length * 2 >= words.length;
  return {
    best: sorted.flatMap(({ number, score }) => (score > floor && chunks[number]) || []),
    runnersUp: sorted.flatMap(({ number, score }) => (score <= floor && chunks[number]) || []),
    strength: strengthOf(query, survey, sorted, chunks.length),
    missing: mostlyAbsent ? absent.map((word) => word.text) : missingIdentifiers,
    missingIdentifiers,
  };
}

/** An answer often stands just beside the words of its question. */
function withNeighbours(chunks: Chunk[], own: Map<number, number>): Map<number, number> {
  const scores = new Map<number, number>();
  const continuesSection = (chunk?: Chunk) => chunk !== undefined && chunk.level === 0 && chunk.start > 0;
  const give = (number: number, share: number) => scores.set(number, (scores.get(number) ?? 0) + share);
  for (const [number, score] of own) {
    give(number, score);
    if (continuesSection(chunks[number])) give(number - 1, score * TO_PREVIOUS);
    if (continuesSection(chunks[number + 1])) give(number + 1, score * TO_NEXT);
  }
  return scores;
}
