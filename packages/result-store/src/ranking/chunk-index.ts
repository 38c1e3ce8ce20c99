import type { Document, Part } from "../document/document.js";
import { Bm25 } from "./bm25.js";
import { type Chunk, splitIntoChunks } from "./chunks.js";
import { FoldedText } from "./fold.js";

/** All that ranking keeps between queries: the chunks, and their folded text end to end. */
export type ChunkIndex = {
  parts: Part[];
  chunks: Chunk[];
  bm25: Bm25;
  units: Uint16Array;
  /** For each chunk, the index in `units` of the space that ends its heading, and of the one that ends it. */
  headingEnds: number[];
  ends: number[];
};

export function indexChunks(document: Document): ChunkIndex {
  const chunks = splitIntoChunks(document);
  const folded = new FoldedText(document.parts.reduce((sum, part) => sum + part.text.length, 2 * chunks.length));
  const headingEnds: number[] = [];
  const ends: number[] = [];
  for (const { part, start, bodyStart, end } of chunks) {
    folded.append(part.text, start, bodyStart);
    headingEnds.push(folded.length - 1);
    folded.append(part.text, bodyStart, end);
    ends.push(folded.length - 1);
  }
  return {
    parts: document.parts,
    chunks,
    bm25: new Bm25(chunks),
    units: folded.units.subarray(0, folded.length),
    headingEnds,
    ends,
  };
}
