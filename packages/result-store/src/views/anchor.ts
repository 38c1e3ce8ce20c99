import type { Document, Region } from "../document/document.js";
import { lookalikePattern } from "../text/literal.js";
import { namedRegions } from "./names.js";

/** A name shorter than this is part of many anchors by chance. */
const MIN_PARTIAL_CHARS = 5;

/** A name, and one word that says what kind of thing it is. */
const MAX_LABELLED_WORDS = 2;

const lettersOf = (text: string) => text.toLowerCase().replace(/\]\([^()]*\)|[^\p{L}\p{N}]/gu, "");

/**
 * What a URL's fragment points at. A fetched page has lost its anchors, but sites derive them from the heading or
 * term: they drop its punctuation or its number, and may put a prefix before it (`#GUC-WAL-LEVEL`).
 */
export function findAnchor({ parts }: Document, fragment: string): Region | undefined {
  const quoted = /:~:text=(?:[^,&]*-,)?([^,&]+)/.exec(fragment)?.[1];
  const anchor = decode(fragment.replace(/:~:.*/s, ""));
  const wanted = lettersOf(anchor);
  let best: (Region & { fit: number }) | undefined;
  for (const part of parts) {
    const at = quoted ? part.text.search(lookalikePattern(decode(quoted))) : -1;
    if (at >= 0) return { part, start: part.text.lastIndexOf("\n", at) + 1, end: part.text.length };
    for (const region of wanted === "" ? [] : namedRegions(part)) {
      const fit = Math.max(...region.names.map((name) => fitOf(name, anchor, wanted)));
      if (fit > (best?.fit ?? 0)) best = { ...region, fit };
    }
  }
  return best;
}

function fitOf(name: string, anchor: string, wanted: string): number {
  const letters = lettersOf(name);
  // Every kind of fit needs this much, and nearly all names lack it.
  if (!letters.includes(wanted.slice(-MIN_PARTIAL_CHARS))) return 0;
  const bare = lettersOf(name.replace(/^(?:\d+\\?\.)+\d*\s|\(.*/g, ""));
  if (name === anchor) return wanted.length + 3;
  if (letters === wanted || bare === wanted) return wanted.length + (letters === wanted ? 2 : 1);
  // As in "RewriteRule Directive".
  const words = name.split(/\s+/, MAX_LABELLED_WORDS + 1);
  if (words.length <= MAX_LABELLED_WORDS && words.some((word) => lettersOf(word) === wanted)) return wanted.length;
  const ending = [bare, lettersOf(name.replace(/\(.*/, "").replace(/^.*\.(?=\w+_)/, ""))].find(
    (short) => short.length >= MIN_PARTIAL_CHARS && wanted.endsWith(short),
  );
  return ending?.length ?? 0;
}

function decode(text: string): string {
  return new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? text;
}
