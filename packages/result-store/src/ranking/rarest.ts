import type { ChunkIndex } from "./chunk-index.js";
import { findOccurrences, type Occurrences } from "./occurrences.js";
import type { Term } from "./query-terms.js";

export type Survey = {
  /** The terms worth scoring, rarest first. */
  rarest: [Term, Occurrences][];
  /** How many chunks hold each term. For a common term it is an estimate. */
  spread: Map<Term, number>;
};

/** The rarest terms are scored, up to this many occurrences. The commonest would add most of the time and little else. */
const MIN_POSTINGS = 3000;
const POSTINGS_PER_CHUNK = 2;
const MAX_POSTINGS = 60_000;
/** A prime, so that it does not keep step with a page whose sections are all alike. */
const SAMPLE_STRIDE = 11;
const MIN_CHUNKS_TO_SAMPLE = 400;

/** A sample of the chunks shows which terms are too common to score, and the full pass leaves those out. */
export function surveyTerms(index: ChunkIndex, terms: Term[]): Survey {
  const budget = Math.min(MAX_POSTINGS, Math.max(MIN_POSTINGS, index.chunks.length * POSTINGS_PER_CHUNK));
  const spread = new Map<Term, number>();
  const rarestOf = (wanted: Term[], stride: number) => {
    let room = budget;
    return findOccurrences(index, wanted, stride)
      .sort(([, a], [, b]) => a.chunks.length - b.chunks.length)
      .filter(([term, { chunks }]) => {
        spread.set(term, chunks.length * stride);
        if (term.weight === 0 || room <= 0) return chunks.length === 0 || term.exact;
        room -= chunks.length * stride;
        return true;
      });
  };
  const likelyRare =
    index.chunks.length < MIN_CHUNKS_TO_SAMPLE ? terms : rarestOf(terms, SAMPLE_STRIDE).map(([term]) => term);
  return { rarest: rarestOf(likelyRare, 1).filter(([, { chunks }]) => chunks.length > 0), spread };
}
