import { largestPassing } from "../text/budget.js";
import type { ChunkIndex } from "./chunk-index.js";
import type { Term } from "./query-terms.js";

/** The chunks that hold a term, in order, with how often; and those that hold it in their heading. */
export type Occurrences = { chunks: number[]; counts: number[]; headings: number[] };

/** A term in more chunks than this tells nothing apart, so the rest are not recorded. */
const MAX_CHUNKS_PER_TERM = 20_000;
const KEY_UNITS = 4;
const HASH_BITS = 16;
const HASH_MASK = (1 << HASH_BITS) - 1;

/** `keyEnd` is the last of the units that are hashed. `next` is the following needle with the same hash. */
type Needle = { units: number[]; keyEnd: number; found: Occurrences; next: Needle | undefined };
type NeedleTable = { shift: number; bucketByHash: Uint16Array; buckets: (Needle | undefined)[] };

/**
 * Looks only for the query's own terms, which is far cheaper than indexing every word of a page read once or twice.
 * With a `stride` above 1, only every so many chunks are looked at, and only for folded terms.
 */
export function findOccurrences(index: ChunkIndex, terms: Term[], stride: number): [Term, Occurrences][] {
  const byKeyLength = new Map<number, Needle[]>();
  const all = terms.map((term): [Term, Occurrences] => {
    const { match } = term;
    const found: Occurrences = { chunks: [], counts: [], headings: [] };
    if (typeof match === "string") {
      const keyLength = Math.min(KEY_UNITS, match.length);
      const needles = byKeyLength.get(keyLength) ?? [];
      const units = match.split("").map((unit) => unit.charCodeAt(0));
      needles.push({ units, keyEnd: keyEndOf(match, keyLength), found, next: undefined });
      byKeyLength.set(keyLength, needles);
    } else if (stride === 1) scanPattern(index, match, found);
    return [term, found];
  });
  for (const [keyLength, needles] of byKeyLength) scanFolded(index, tableOf(needles, keyLength), stride);
  return all;
}

/** The last place where words meet is rarer than either word, and a word's middle is rarer than its edges. */
function keyEndOf(needle: string, keyLength: number): number {
  const gap = needle.lastIndexOf(" ", needle.length - 3);
  return gap > 1 ? gap + 2 : keyLength - 1 + ((needle.length - keyLength) >> 1);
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

/** Needles are told apart by a rolling hash of `keyLength` of their units, so that one pass finds them all. */
function tableOf(needles: Needle[], keyLength: number): NeedleTable {
  const shift = Math.ceil(HASH_BITS / keyLength);
  const buckets: NeedleTable["buckets"] = [undefined];
  const bucketByHash = new Uint16Array(HASH_MASK + 1);
  for (const needle of needles) {
    let hash = 0;
    for (let at = 0; at <= needle.keyEnd; at++) hash = roll(hash, needle.units[at] ?? 0, shift);
    needle.next = buckets[bucketByHash[hash] ?? 0];
    bucketByHash[hash] = buckets.push(needle) - 1;
  }
  return { shift, bucketByHash, buckets };
}

/** A chunk's folded text runs from the space before it to the space after it. */
function scanFolded({ units, ends, headingEnds }: ChunkIndex, table: NeedleTable, stride: number): void {
  const { shift, bucketByHash, buckets } = table;
  const hits: number[] = [];
  for (let chunk = 0; chunk < ends.length; chunk += stride) {
    const first = chunk === 0 ? 0 : (ends[chunk - 1] ?? 0);
    const last = ends[chunk] ?? 0;
    const count = findKeys(units, first, last, shift, bucketByHash, hits);
    for (let hit = 0; hit < count; hit += 2) {
      for (let needle = buckets[hits[hit + 1] ?? 0]; needle !== undefined; needle = needle.next) {
        const at = (hits[hit] ?? 0) - needle.keyEnd;
        if (at < first || !standsAt(units, at, last, needle.units)) continue;
        record(needle.found, chunk, at < (headingEnds[chunk] ?? 0));
      }
    }
  }
}

/** Fills `hits` with each key's end and its bucket. This loop sees every unit, and alone it is compiled early. */
function findKeys(units: Uint16Array, first: number, last: number, shift: number, table: Uint16Array, hits: number[]) {
  let count = 0;
  for (let end = first, hash = 0; end <= last; end++) {
    hash = roll(hash, units[end] ?? 0, shift);
    const bucket = table[hash] ?? 0;
    if (bucket === 0) continue;
    hits[count++] = end;
    hits[count++] = bucket;
  }
  return count;
}

function standsAt(units: Uint16Array, at: number, last: number, wanted: number[]): boolean {
  if (at + wanted.length - 1 > last) return false;
  for (let index = wanted.length - 1; index >= 0; index--) {
    if (units[at + index] !== wanted[index]) return false;
  }
  return true;
}

function scanPattern({ chunks, parts }: ChunkIndex, pattern: RegExp, found: Occurrences): void {
  let chunk = 0;
  for (const part of parts) {
    const first = chunk;
    const holder = (index: number) =>
      first +
      largestPassing(chunks.length - first - 1, (later) => {
        const candidate = chunks[first + later];
        return candidate?.part === part && candidate.start <= index;
      });
    for (const { index } of part.text.matchAll(pattern)) {
      if (found.chunks.length > MAX_CHUNKS_PER_TERM) return;
      if (index >= (chunks[chunk]?.end ?? 0)) chunk = holder(index);
      record(found, chunk, index < (chunks[chunk]?.bodyStart ?? 0));
    }
    chunk = holder(part.text.length) + 1;
  }
}
