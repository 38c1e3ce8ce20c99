import type { Document, Part } from "../document/document.js";
import { lineAt } from "../document/headings.js";
import { alignToCodePoint } from "../text/code-points.js";

/** The unit that is ranked: a paragraph, a few short ones, or some sentences of a long one. */
export type Chunk = {
  part: Part;
  start: number;
  end: number;
  /** The level of the heading that opens the chunk; 0 if none does. */
  level: number;
  /** Where that heading's line ends; `start` if there is none. */
  bodyStart: number;
};

const SHORTEST = 160;
const USUAL = 420;
const LONGEST = 560;
/** Beyond this many, short sections share a chunk, which bounds memory on a page of nothing but headings. */
const MAX_SECTIONS = 150_000;

const PARAGRAPH_END = /\n(?:[ \t\r]*\n)+/;
/** Where a long paragraph may be cut, from best to worst. */
const CUTS = [
  /\n/g,
  /[.!?]["'”’)\]]* +(?!\p{Ll})|(?![.!?])\p{Sentence_Terminal}[”’」』)]* */gu,
  /[,;，；、،] ?/g,
  /\s/g,
];

/** Cuts every part into chunks that follow each other without gaps. */
export function splitIntoChunks({ parts }: Document): Chunk[] {
  const chunks: Chunk[] = [];
  for (const part of parts) {
    const { text, headings } = part;
    const smallestSection = headings.starts.length > MAX_SECTIONS ? text.length / MAX_SECTIONS : 1;
    let next = 0;
    for (let start = 0; start < text.length; ) {
      while ((headings.starts[next] ?? text.length) < start) next++;
      const level = headings.starts[next] === start ? (headings.levels[next] ?? 0) : 0;
      const bodyStart = level > 0 ? start + lineAt(text, start).length : start;
      let following = next;
      while (following < headings.starts.length && (headings.starts[following] ?? 0) < start + smallestSection) {
        following++;
      }
      const end = findEnd(text, bodyStart, headings.starts[following] ?? text.length);
      chunks.push({ part, start, end, level, bodyStart });
      start = end;
    }
  }
  return chunks;
}

function findEnd(text: string, from: number, sectionEnd: number): number {
  const window = text.slice(from, Math.min(sectionEnd, from + LONGEST));
  const paragraphEnd = PARAGRAPH_END.exec(window.slice(SHORTEST));
  if (paragraphEnd) return from + SHORTEST + paragraphEnd.index + paragraphEnd[0].length;
  if (from + window.length === sectionEnd) return sectionEnd;
  for (const cut of CUTS) {
    const last = [...window.slice(SHORTEST, USUAL).matchAll(cut)].at(-1);
    if (last) return from + SHORTEST + last.index + last[0].length;
  }
  return alignToCodePoint(text, from + USUAL);
}
