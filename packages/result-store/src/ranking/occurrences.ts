import type { ChunkIndex } from "./chunk-index.js";
import type { Term } from "./query-terms.js";

/** The chunks that hold a term, in order, with how often; and those that hold it in their heading. */
export type Occurrences = { chunks: number[]; counts: number[]; headings: number[] };

/** A term in more chunks than this tells nothing apart, so the rest are not recorded. */
const MAX_CHUNKS_PER_TERM = 20_000;
const KEY_UNITS = 3;
const BUCKETS = 1 << 14;

type Needle = { text: string; found: Occurrences; next: Needle | undefined };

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
    byKeyLength.set(keyLength, [...(byKeyLength.get(keyLength) ?? []), { text: term.match, found, next: undefined }]);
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

function bucketOf(first: number, second: number, third: number): number {
  return (first * 961 + second * 31 + third) & (BUCKETS - 1);
}

/** One pass for all needles, which are told apart by a hash of their first `keyLength` units. */
function scanFolded({ units, ends, headingEnds }: ChunkIndex, needles: Needle[], keyLength: number): void {
  const secondMask = keyLength > 1 ? 0xffff : 0;
  const thirdMask = keyLength > 2 ? 0xffff : 0;
  const buckets = new Array<Needle | undefined>(BUCKETS).fill(undefined);
  for (const needle of needles) {
    const { text } = needle;
    const bucket = bucketOf(text.charCodeAt(0), text.charCodeAt(1) & secondMask, text.charCodeAt(2) & thirdMask);
    needle.next = buckets[bucket];
    buckets[bucket] = needle;
  }
  const scanChunk = (chunk: number, from: number, to: number) => {
    for (let at = from; at < to; at++) {
      const third = at + 2 < units.length ? (units[at + 2] ?? 0) : 0;
      let needle = buckets[bucketOf(units[at] ?? 0, (units[at + 1] ?? 0) & secondMask, third & thirdMask)];
      for (; needle !== undefined; needle = needle.next) {
        if (standsAt(units, at, to, needle.text)) record(needle.found, chunk, at < (headingEnds[chunk] ?? 0));
      }
    }
  };
  for (let chunk = 0; chunk < ends.length; chunk++) scanChunk(chunk, ends[chunk - 1] ?? 0, ends[chunk] ?? 0);
}

function standsAt(units: Uint16Array, at: number, last: number, text: string): boolean {
  if (at + text.length - 1 > last) return false;
  for (let index = text.length - 1; index >= 0; index--) {
    if (units[at + index] !== text.charCodeAt(index)) return false;
  }
  return true;
}

function scanPattern({ chunks }: ChunkIndex, pattern: RegExp, found: Occurrences): void {
  let match: RegExpExecArray | null = null;
  for (const [number, { part, start, bodyStart, end }] of chunks.entries()) {
    if (found.chunks.length > MAX_CHUNKS_PER_TERM) return;
    // Each part ends with a failed search, which puts the pattern back at the start.
    if (start === 0) match = pattern.exec(part.text);
    for (; match && match.index < end; match = pattern.exec(part.text)) record(found, number, match.index < bodyStart);
  }
}
