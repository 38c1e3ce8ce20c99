import { cite, type Part, type Region } from "../document/document.js";
import type { ChunkIndex } from "../ranking/chunk-index.js";
import type { Chunk } from "../ranking/chunks.js";
import type { Ranking } from "../ranking/rank.js";
import { repeats } from "./passages.js";

/** A piece of the text for someone else to judge. Its `number` is what `best` takes back. */
export type Candidate = { number: number; source: string; text: string };

/** A page's opening sums it up in words that a question about it often lacks. */
const OPENING_SHARE = 0.05;
/** About what a candidate's number and line breaks take. */
const LABEL_CHARS = 8;

/**
 * The chunks most likely to hold the answer, within `budget` characters and in page order. Room that the
 * matches leave goes to the text from its start, so a text that fits is there whole.
 */
export function shortlistOf(index: ChunkIndex, ranking: Ranking, budget: number, favoured?: Region): Chunk[] {
  const { chunks, parts } = index;
  const opened = favoured ?? (parts.length === 1 ? { part: parts[0], start: 0 } : undefined);
  const opening = chunks.filter(
    ({ part, start }) =>
      part === opened?.part && start >= opened.start && start < opened.start + budget * OPENING_SHARE,
  );
  const taken = new Set<Chunk>();
  const [texts, sources] = [new Set<string>(), new Set<string>()];
  let room = budget;
  for (const group of [opening, ranking.best, ranking.runnersUp, chunks]) {
    for (const chunk of group) {
      const { part } = chunk;
      const text = part.text.slice(chunk.start, chunk.end).trim();
      if (text === "" || texts.has(text)) continue;
      if (repeats(text, fullerTextsOf(part, parts))) continue;
      const source = sourceOf(chunk);
      room -= text.length + LABEL_CHARS + (sources.has(source) ? 0 : source.length + LABEL_CHARS);
      if (room < 0) return chunks.filter((chunk) => taken.has(chunk));
      taken.add(chunk);
      texts.add(text);
      sources.add(source);
    }
  }
  return chunks.filter((chunk) => taken.has(chunk));
}

/** The longer texts of the same page, which a summary mostly repeats. */
function fullerTextsOf({ url, text }: Part, parts: Part[]): string[] {
  return parts.flatMap((other) => (other.url === url && other.text.length > text.length ? other.text : []));
}

export function toCandidate(chunk: Chunk, position: number): Candidate {
  return { number: position + 1, source: sourceOf(chunk), text: chunk.part.text.slice(chunk.start, chunk.end).trim() };
}

function sourceOf({ part, start, level, bodyStart }: Chunk): string {
  const { url, heading, entry } = cite(part, level > 0 ? bodyStart - 1 : start);
  return [url?.slice(0, 200), heading, entry].filter(Boolean).join(" > ");
}
