import MiniSearch from "minisearch";
import type { Chunk } from "./chunks.js";

/** A term's weight, how many chunks hold it, and how often it occurs in those to be scored, by their numbers. */
export type Posting = { weight: number; spread: number; frequencies: Map<number, number> };

const TERM_PREFIX = "t";
const FIELD = 0;
const PARAMETERS = { k: 0.9, b: 0.65, d: 0 };

/** MiniSearch's scoring without its indexing: it keeps the chunks' lengths, and is handed each query's postings. */
export class Bm25 extends MiniSearch {
  constructor(chunks: Chunk[]) {
    super({ fields: ["text"] });
    let totalLength = 0;
    chunks.forEach(({ start, end }, number) => {
      this._documentIds.set(number, number);
      this._fieldLength.set(number, [end - start]);
      totalLength += end - start;
    });
    this._documentCount = chunks.length;
    this._avgFieldLength = [totalLength / chunks.length];
  }

  score(postings: Posting[]): { id: number; score: number }[] {
    const weights = new Map<string, number>();
    postings.forEach(({ weight, spread, frequencies }, number) => {
      // Names are equally long, because MiniSearch weighs a completion by its length.
      const name = TERM_PREFIX + String(number).padStart(5, "0");
      weights.set(name, weight);
      // MiniSearch judges how rare a term is by the size of its postings.
      this._index.set(name, new Map([[FIELD, Object.defineProperty(frequencies, "size", { value: spread })]]));
    });
    // Asked for as completions of one prefix, the terms are summed in one pass. Asked for one by one, they would
    // also be multiplied by how many matched, which lets many weak terms beat a rare one.
    const results = this.search(TERM_PREFIX, {
      prefix: true,
      bm25: PARAMETERS,
      boostDocument: (_id, term) => weights.get(term) ?? 0,
    });
    this._index.clear();
    return results;
  }
}
