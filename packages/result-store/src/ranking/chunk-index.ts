import type { Document, Part } from "../document/document.js";
import { type Chunk, splitIntoChunks } from "./chunks.js";
import { FoldedText } from "./fold.js";

/** All that ranking keeps between queries: the chunks, and their folded text end to end. */
export type ChunkIndex = {
  parts: Part[];
  chunks: Chunk[];
  meanLength: number;
  units: Uint16Array;
  /** For each chunk, the index in `units` of the space that ends its heading, and of the one that ends it. */
  headingEnds: number[];
  ends: number[];
};

export function indexChunks(document: Document): ChunkIndex {
  const chunks = splitIntoChunks(document);
  const length = document.parts.reduce((sum, part) => sum + part.text.length, 0);
  const folded = new FoldedText(length + 2 * chunks.length);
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
    meanLength: length / chunks.length,
    units: folded.units.subarray(0, folded.length),
    headingEnds,
    ends,
  };
}
