import { openDocument, type TextReader } from "../document/document.js";
import type { StoreOutcome } from "../outcome.js";
import { type ChunkIndex, indexChunks } from "../ranking/chunk-index.js";
import { findAnchor } from "./anchor.js";
import { findMatches, type Matches } from "./matches.js";
import { type Outline, outlineOf } from "./outline.js";
import { type Ranked, rankDocument } from "./ranked.js";
import { readRegion, readSection, type SectionPage, type SectionRequest } from "./section.js";

/** One of the searchable strings, from some point to its end. */
export type PlainText = { title?: string; url?: string; text: string; offsetAt(index: number): number };

/** Bounded views of a JSON value. Each `budget` is in code points of the view's JSON; offsets count the value's JSON. */
export type Reader = {
  value: object;
  totalChars: number;
  /** The length of the searchable text. */
  textChars: number;
  /** Matches count more in the section that a URL's `fragment` points at. */
  rank(query: string, fragment?: string): Ranked;
  find(literal: string, offset: number, budget: number): Matches;
  section(request: SectionRequest, budget: number): StoreOutcome<{ page: SectionPage }>;
  /** The start of what a URL's fragment, given without its `#`, points at. */
  anchor(fragment: string, budget: number): SectionPage | undefined;
  outline(budget: number): Outline;
  /** All the text from `offset` on. The one view without a bound. */
  texts(offset: number): PlainText[];
};

export function createReader(value: object, readText: TextReader): Reader {
  const document = openDocument(value, readText);
  let index: ChunkIndex | undefined;
  return {
    value,
    totalChars: document.totalChars,
    textChars: document.parts.reduce((sum, { text }) => sum + text.length, 0),
    rank(query, fragment) {
      index ??= indexChunks(document);
      return rankDocument(index, query, fragment ? findAnchor(document, fragment) : undefined);
    },
    find: (literal, offset, budget) => findMatches(document, literal, offset, budget),
    section: (request, budget) => readSection(document, request, budget),
    anchor(fragment, budget) {
      const region = findAnchor(document, fragment);
      return region && readRegion(document, region, { offset: 0, limit: budget }, budget);
    },
    outline: (budget) => outlineOf(document, budget),
    texts: (offset) =>
      document.parts.flatMap(({ title, url, text, indexAt, offsetAt }) => {
        const from = indexAt(offset);
        return from === text.length
          ? []
          : { title, url, text: text.slice(from), offsetAt: (at) => offsetAt(from + at) };
      }),
  };
}
