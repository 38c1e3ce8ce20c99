import { bm25, type Posting } from "./bm25.js";
import type { ChunkIndex } from "./chunk-index.js";
import type { Chunk } from "./chunks.js";
import type { Occurrences } from "./occurrences.js";
import type { Term } from "./query-terms.js";

/** A term in a heading counts this many extra times there, and this many in each chunk below it. */
const IN_HEADING = 1.5;
const BELOW_HEADING = 0.7;
const HEADING_REACH = 24;
/** Only the chunks that hold one of the rarest terms are scored; terms are added until there are this many. */
const MIN_CANDIDATES = 160;
const CANDIDATE_SHARE = 0.05;

/** BM25 scores by chunk number, for the chunks that may be among the best. `occurrences` has the rarest term first. */
export function scoreChunks(
  index: ChunkIndex,
  occurrences: [Term, Occurrences][],
  isFavoured?: (chunk: Chunk) => unknown,
): Map<number, number> {
  const { chunks } = index;
  const postings: (Posting & { found?: Occurrences })[] = [];
  const candidates = new Set(isFavoured ? chunks.flatMap((chunk, number) => (isFavoured(chunk) ? number : [])) : []);
  const enough = candidates.size + Math.max(MIN_CANDIDATES, chunks.length * CANDIDATE_SHARE);
  for (const [{ weight, exact }, found] of occurrences) {
    // The pieces of one word mostly occur in the same places, and then one posting can carry all their weight.
    const twin = postings.find((posting) => posting.found && occursAlike(posting.found, found));
    if (twin) twin.weight += weight;
    else {
      const isOpen = candidates.size < enough;
      const posting = postingOf(chunks, found, isOpen ? undefined : candidates);
      if (isOpen) for (const chunk of posting.frequencies.keys()) candidates.add(chunk);
      postings.push({ weight, ...posting, found });
    }
    const about = exact ? found.headings.filter((chunk) => candidates.has(chunk)) : [];
    if (about.length === 0) continue;
    postings.push({ weight, spread: found.headings.length, frequencies: new Map(about.map((chunk) => [chunk, 1])) });
  }
  return bm25(index, postings);
}

function occursAlike(a: Occurrences, b: Occurrences): boolean {
  const same = (one: number[], other: number[]) => one.length === other.length && one.every((n, at) => n === other[at]);
  return same(a.chunks, b.chunks) && same(a.counts, b.counts) && same(a.headings, b.headings);
}

/** How often a term occurs in each of `candidates`, or in every chunk without them. */
function postingOf(chunks: Chunk[], found: Occurrences, candidates?: Set<number>): Omit<Posting, "weight"> {
  const frequencies = new Map<number, number>();
  const raise = (chunk: number, by: number) => {
    if (!candidates || candidates.has(chunk)) frequencies.set(chunk, (frequencies.get(chunk) ?? 0) + by);
  };
  for (let at = 0; at < found.chunks.length; at++) raise(found.chunks[at] ?? 0, found.counts[at] ?? 0);
  for (const heading of found.headings) {
    raise(heading, IN_HEADING);
    const level = chunks[heading]?.level ?? 0;
    for (let below = heading + 1; below <= heading + HEADING_REACH; below++) {
      const chunk = chunks[below];
      if (!chunk || chunk.start === 0 || (chunk.level > 0 && chunk.level <= level)) break;
      raise(below, BELOW_HEADING);
    }
  }
  return { frequencies, spread: Math.max(frequencies.size, found.chunks.length) };
}
