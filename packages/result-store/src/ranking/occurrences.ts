import type { ChunkIndex } from "./chunk-index.js";
import type { Term } from "./query-terms.js";

/** The chunks that hold a term, in order, with how often; and those that hold it in their heading. */
export type Occurrences = { chunks: number[]; counts: number[]; headings: number[] };

/** A term in more chunks than this tells nothing apart, so the rest are not recorded. */
const MAX_CHUNKS_PER_TERM = 20_000;
const KEY_UNITS = 3;
const HASH_BITS = 15;
const HASH_MASK = (1 << HASH_BITS) - 1;

/** `next` is the following needle with the same hash. */
type Needle = { units: number[]; found: Occurrences; next: Needle | undefined };
type NeedleTable = { keyLength: number; shift: number; bucketByHash: Uint16Array; buckets: (Needle | undefined)[] };
/** A chunk's folded text, from the space before it to the space after it. */
type Stretch = { chunk: number; first: number; last: number; headingEnd: number };

/** Looks only for the query's own terms, which is far cheaper than indexing every word of a page read once or twice. */
export function findOccurrences(index: ChunkIndex, terms: Term[]): Map<Term, Occurrences> {
  const all = new Map<Term, Occurrences>();
  const byKeyLength = new Map<number, Needle[]>();
  for (const term of terms) {
    const found: Occurrences = { chunks: [], counts: [], headings: [] };
    all.set(term, found);
    if (typeof term.match !== "string") {
      scanPattern(index, term.match, found);
      continue;
    }
    const keyLength = Math.min(KEY_UNITS, term.match.length);
    const units = term.match.split("").map((unit) => unit.charCodeAt(0));
    const needles = byKeyLength.get(keyLength) ?? [];
    needles.push({ units, found, next: undefined });
    byKeyLength.set(keyLength, needles);
  }
  for (const [keyLength, needles] of byKeyLength) scanFolded(index, needles, keyLength);
  return all;
}

function record(found: Occurrences, chunk: number, inHeading: boolean): void {
  const last = found.chunks.length - 1;
  if (last >= 0 && found.chunks[last] === chunk) found.counts[last] = (found.counts[last] ?? 0) + 1;
  else if (last < MAX_CHUNKS_PER_TERM) {
    found.chunks.push(chunk);
    found.counts.push(1);
    if (inHeading) found.headings.push(chunk);
  }
}

/** Shifts a unit into a hash. The shift is chosen so that units older than the key have dropped out. */
function roll(hash: number, unit: number, shift: number): number {
  return ((hash << shift) ^ unit) & HASH_MASK;
}

/** One pass for all needles, which are told apart by a rolling hash of their first `keyLength` units. */
function scanFolded({ units, ends, headingEnds }: ChunkIndex, needles: Needle[], keyLength: number): void {
  const shift = Math.ceil(HASH_BITS / keyLength);
  const buckets: NeedleTable["buckets"] = [undefined];
  const bucketByHash = new Uint16Array(HASH_MASK + 1);
  for (const needle of needles) {
    let hash = 0;
    for (let at = 0; at < keyLength; at++) hash = roll(hash, needle.units[at] ?? 0, shift);
    needle.next = buckets[bucketByHash[hash] ?? 0];
    bucketByHash[hash] = buckets.push(needle) - 1;
  }
  for (let chunk = 0, first = 0; chunk < ends.length; first = ends[chunk++] ?? 0) {
    const stretch = { chunk, first, last: ends[chunk] ?? 0, headingEnd: headingEnds[chunk] ?? 0 };
    scanChunk(units, stretch, { keyLength, shift, bucketByHash, buckets });
  }
}

function scanChunk(units: Uint16Array, { chunk, first, last, headingEnd }: Stretch, table: NeedleTable): void {
  const { keyLength, shift, bucketByHash, buckets } = table;
  for (let end = first, hash = 0; end <= last; end++) {
    hash = roll(hash, units[end] ?? 0, shift);
    const bucket = bucketByHash[hash] ?? 0;
    if (bucket === 0) continue;
    const at = end - keyLength + 1;
    for (let needle = at < first ? undefined : buckets[bucket]; needle !== undefined; needle = needle.next) {
      if (standsAt(units, at, last, needle.units)) record(needle.found, chunk, at < headingEnd);
    }
  }
}

function standsAt(units: Uint16Array, at: number, last: number, wanted: number[]): boolean {
  if (at + wanted.length - 1 > last) return false;
  for (let index = wanted.length - 1; index >= 0; index--) {
    if (units[at + index] !== wanted[index]) return false;
  }
  return true;
}

function scanPattern({ chunks }: ChunkIndex, pattern: RegExp, found: Occurrences): void {
  let match: RegExpExecArray | null = null;
  chunks.forEach(({ part, start, bodyStart, end }, number) => {
    if (found.chunks.length > MAX_CHUNKS_PER_TERM) return;
    // Each part ends with a failed search, which puts the pattern back at the start.
    if (start === 0) match = pattern.exec(part.text);
    for (; match && match.index < end; match = pattern.exec(part.text)) record(found, number, match.index < bodyStart);
  });
}
