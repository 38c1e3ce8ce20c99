import { MASK } from "./placeholder.js";
import type { Span } from "./span.js";

/** Anything shorter would also match ordinary words. */
const MIN_CHARS = 6;
/** Each character is shifted out of the hash after `MIN_CHARS` more. */
const SHIFT = 3;
const BUCKETS = 2 ** (MIN_CHARS * SHIFT);

const roll = (hash: number, unit: number): number => ((hash << SHIFT) ^ unit) & (BUCKETS - 1);

export interface KnownValues {
  add(secret: string): void;
  find(text: string): Span[];
}

/** Finds any of thousands of values in one pass, by a rolling hash of their first characters. */
export function createKnownValues(): KnownValues {
  const buckets = new Map<number, Set<string>>();
  let occupied: Uint8Array | undefined;

  function index(value: string) {
    let hash = 0;
    for (let at = 0; at < MIN_CHARS; at++) hash = roll(hash, value.charCodeAt(at));
    occupied ??= new Uint8Array(BUCKETS);
    occupied[hash] = 1;
    buckets.set(hash, (buckets.get(hash) ?? new Set<string>()).add(value));
  }

  return {
    add(secret) {
      for (const line of secret.split("\n").map((each) => each.trim())) {
        if (line.length >= MIN_CHARS && !MASK.includes(line)) for (const spelling of spellings(line)) index(spelling);
      }
    },
    find(text) {
      const spans: Span[] = [];
      if (!occupied) return spans;
      for (let at = 0, hash = 0; at < text.length; at++) {
        hash = roll(hash, text.charCodeAt(at));
        const start = at + 1 - MIN_CHARS;
        if (occupied[hash] === 0 || start < 0) continue;
        for (const value of buckets.get(hash) ?? []) {
          if (text.startsWith(value, start)) spans.push({ start, end: start + value.length });
        }
      }
      return spans;
    },
  };
}

const ENTITIES: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot" };

/** As programs print a value: plain, in a URL, in JSON, in XML, and in base64 as Kubernetes stores it. */
const spellings = (value: string): string[] => [
  value,
  encodeURIComponent(value.toWellFormed()),
  JSON.stringify(value).slice(1, -1),
  value.replace(/[&<>"]/g, (sign) => `&${ENTITIES[sign]};`),
  Buffer.from(value).toString("base64").replace(/=+$/, ""),
];
