import type { Document, Part } from "../document/document.js";
import { lineAt } from "../document/headings.js";
import { alignToCodePoint } from "../text/code-points.js";

/** The unit that is ranked: a paragraph, a few short ones, or some sentences of a long one. */
export type Chunk = {
  part: Part;
  start: number;
  end: number;
  /** The level of the heading that opens the chunk, TERM_LEVEL or more for the terms that it defines, or else 0. */
  level: number;
  /** Where that heading or those terms end; `start` if there is none. */
  bodyStart: number;
};

const TERM_LEVEL = 7;

const SHORTEST = 160;
const USUAL = 420;
const LONGEST = 560;
/** Beyond this many, short sections share a chunk, which bounds memory on a page of nothing but headings. */
const MAX_SECTIONS = 150_000;

const PARAGRAPH_END = /\n(?:[ \t\r]*\n)+/;
/** Where a long paragraph may be cut, from best to worst: never after an initial or a title, or within a number. */
const CUTS = [
  /\n/g,
  /[.!?](?<!(?:[ .(]\p{Lu}|\b(?:Mr|Mrs|Ms|Dr|St|vs?|e\.g|i\.e))\.)["'”’)\]]* +(?!\p{Ll})|(?![.!?])\p{Sentence_Terminal}[”’」』)]* */gu,
  /[,;，；、،](?!(?<=\d,)\d) ?/g,
  /\s/g,
];

/** Cuts every part into chunks that follow each other without gaps. */
export function splitIntoChunks({ parts }: Document): Chunk[] {
  const chunks: Chunk[] = [];
  for (const part of parts) {
    const { text, headings } = part;
    const smallestSection = headings.starts.length > MAX_SECTIONS ? text.length / MAX_SECTIONS : 1;
    const definitions = part.definitions();
    let nextDefinition = 0;
    let next = 0;
    for (let start = 0; start < text.length; ) {
      while ((headings.starts[next] ?? text.length) < start) next++;
      let level = headings.starts[next] === start ? (headings.levels[next] ?? 0) : 0;
      let bodyStart = level > 0 ? start + lineAt(text, start).length : start;
      const defined = definitions[nextDefinition];
      if (defined?.start === start) [level, bodyStart] = [TERM_LEVEL + (defined.parent ? 1 : 0), defined.bodyStart];
      while ((definitions[nextDefinition]?.start ?? Number.POSITIVE_INFINITY) <= start) nextDefinition++;
      let following = next;
      while (following < headings.starts.length && (headings.starts[following] ?? 0) < start + smallestSection) {
        following++;
      }
      const sectionEnd = Math.min(
        headings.starts[following] ?? text.length,
        definitions[nextDefinition]?.start ?? text.length,
      );
      const end = findEnd(text, Math.min(bodyStart, sectionEnd), sectionEnd);
      chunks.push({ part, start, end, level, bodyStart: Math.min(bodyStart, end) });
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
