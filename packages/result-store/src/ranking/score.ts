import MiniSearch, { type AsPlainObject } from "minisearch";
import type { Chunk } from "./chunks.js";
import type { Occurrences } from "./occurrences.js";
import type { Term } from "./query-terms.js";

type Posting = { weight: number; frequencies: Record<number, number>; found?: Occurrences };

const TERM_PREFIX = "t";
const BM25 = { k: 1.1, b: 0.55, d: 0 };
/** A term in a heading counts this many extra times there, and this many in each chunk below it. */
const IN_HEADING = 1.5;
const BELOW_HEADING = 0.7;
const HEADING_REACH = 24;
/** The rarest terms are scored, up to this many occurrences. The commonest would add most of the time and little else. */
const MIN_POSTINGS = 3000;
const POSTINGS_PER_CHUNK = 2;
const MAX_POSTINGS = 60_000;
/** Only the chunks that hold one of the rarest terms are scored; terms are added until there are this many. */
const MIN_CANDIDATES = 160;
const CANDIDATE_SHARE = 0.1;

/** BM25 scores by chunk number, for the chunks that may be among the best. */
export function scoreChunks(chunks: Chunk[], occurrences: Map<Term, Occurrences>): Map<number, number> {
  const rarestFirst = [...occurrences]
    .filter(([term, found]) => term.weight > 0 && found.chunks.length > 0)
    .sort(([, a], [, b]) => a.chunks.length - b.chunks.length);
  const postings: Posting[] = [];
  const candidates = new Set<number>();
  const enough = Math.max(MIN_CANDIDATES, chunks.length * CANDIDATE_SHARE);
  let room = Math.min(MAX_POSTINGS, Math.max(MIN_POSTINGS, chunks.length * POSTINGS_PER_CHUNK));
  for (const [{ weight, exact }, found] of rarestFirst) {
    if (room <= 0) break;
    room -= found.chunks.length;
    // The pieces of one word mostly occur in the same places, and then one posting can carry all their weight.
    const twin = postings.find((posting) => posting.found && occursAlike(posting.found, found));
    if (twin) twin.weight += weight;
    else {
      const frequencies = frequenciesOf(chunks, found);
      if (candidates.size < enough) for (const chunk of Object.keys(frequencies)) candidates.add(Number(chunk));
      postings.push({ weight, frequencies, found });
    }
    if (exact) postings.push({ weight, frequencies: Object.fromEntries(found.headings.map((chunk) => [chunk, 1])) });
  }
  // Asked for as completions of one prefix, the terms are summed in one pass. Asked for one by one, they would
  // also be multiplied by how many matched, which lets many weak terms beat a rare one.
  const weights = new Map(postings.map(({ weight }, number) => [nameOf(number), weight]));
  const results = MiniSearch.loadJS(toMiniSearch(chunks, postings), { fields: ["text"] }).search(TERM_PREFIX, {
    prefix: true,
    bm25: BM25,
    boostDocument: (id, term) => (candidates.has(id) ? (weights.get(term) ?? 0) : 0),
  });
  return new Map(results.map(({ id, score }) => [Number(id), score]));
}

function occursAlike(a: Occurrences, b: Occurrences): boolean {
  const same = (one: number[], other: number[]) => one.length === other.length && one.every((n, at) => n === other[at]);
  return same(a.chunks, b.chunks) && same(a.counts, b.counts) && same(a.headings, b.headings);
}

/** Names are equally long, because MiniSearch weighs a completion by its length. */
function nameOf(posting: number): string {
  return TERM_PREFIX + String(posting).padStart(5, "0");
}

function frequenciesOf(chunks: Chunk[], { chunks: holders, counts, headings }: Occurrences): Record<number, number> {
  const frequencies: Record<number, number> = {};
  holders.forEach((chunk, at) => {
    frequencies[chunk] = counts[at] ?? 0;
  });
  for (const heading of headings) {
    frequencies[heading] = (frequencies[heading] ?? 0) + IN_HEADING;
    const level = chunks[heading]?.level ?? 0;
    for (let below = heading + 1; below <= heading + HEADING_REACH; below++) {
      const chunk = chunks[below];
      if (!chunk || chunk.start === 0 || (chunk.level > 0 && chunk.level <= level)) break;
      frequencies[below] = (frequencies[below] ?? 0) + BELOW_HEADING;
    }
  }
  return frequencies;
}

/** An index of these postings alone, which still knows the true number and lengths of the chunks. */
function toMiniSearch(chunks: Chunk[], postings: Posting[]): AsPlainObject {
  const documentIds: AsPlainObject["documentIds"] = {};
  const fieldLength: AsPlainObject["fieldLength"] = {};
  let totalLength = 0;
  chunks.forEach(({ start, end }, number) => {
    documentIds[number] = number;
    fieldLength[number] = [end - start];
    totalLength += end - start;
  });
  return {
    serializationVersion: 2,
    documentCount: chunks.length,
    nextId: chunks.length,
    documentIds,
    fieldIds: { text: 0 },
    fieldLength,
    averageFieldLength: [totalLength / chunks.length],
    storedFields: {},
    index: postings.map(({ frequencies }, number) => [nameOf(number), { 0: frequencies }]),
  };
}
