import type { ChunkIndex } from "./chunk-index.js";

/** A term's weight, how many chunks hold it, and how often it occurs in those to be scored, by their numbers. */
export type Posting = { weight: number; spread: number; frequencies: Map<number, number> };

const SATURATION = 0.9;
const LENGTH_EFFECT = 0.65;

/** The inverse document frequency of a term that `spread` of `total` chunks hold. */
export const rarity = (spread: number, total: number) => Math.log(1 + (total - spread + 0.5) / (spread + 0.5));

/** Okapi BM25, by chunk number. */
export function bm25({ chunks, meanLength }: ChunkIndex, postings: Posting[]): Map<number, number> {
  const scores = new Map<number, number>();
  for (const { weight, spread, frequencies } of postings) {
    const most = weight * rarity(spread, chunks.length) * (SATURATION + 1);
    for (const [number, frequency] of frequencies) {
      const { start = 0, end = 0 } = chunks[number] ?? {};
      const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * (end - start)) / meanLength);
      scores.set(number, (scores.get(number) ?? 0) + (most * frequency) / (frequency + damping));
    }
  }
  return scores;
}
