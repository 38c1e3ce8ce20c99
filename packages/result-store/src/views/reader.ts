import { openDocument, type TextReader } from "../document/document.js";
import type { StoreOutcome } from "../outcome.js";
import { type ChunkIndex, indexChunks } from "../ranking/chunk-index.js";
import { rankChunks } from "../ranking/rank.js";
import type { Excerpt } from "./excerpt.js";
import { findMatches, type Matches } from "./matches.js";
import { type Outline, outlineOf } from "./outline.js";
import { choosePassages } from "./passages.js";
import { readSection, type SectionPage, type SectionRequest } from "./section.js";

export type Ranked = {
  matched: boolean;
  /** Words of the query that occur nowhere, when that is worth saying. */
  missing: string[];
  /** The best passages, best first. */
  best(budget: number): Excerpt[];
  /** All of the text as passages, best first, or undefined if it does not fit. */
  everything(budget: number): Excerpt[] | undefined;
};

/** Bounded views of a JSON value. Each `budget` is in code points of the view's JSON; offsets count the value's JSON. */
export type Reader = {
  value: object;
  totalChars: number;
  rank(query: string): Ranked;
  find(literal: string, offset: number, budget: number): Matches;
  section(request: SectionRequest, budget: number): StoreOutcome<{ page: SectionPage }>;
  outline(budget: number): Outline;
};

export function createReader(value: object, readText: TextReader): Reader {
  const document = openDocument(value, readText);
  let index: ChunkIndex | undefined;
  return {
    value,
    totalChars: document.totalChars,
    rank(query) {
      index ??= indexChunks(document);
      const { chunks } = index;
      const { best, missing } = rankChunks(index, query);
      return {
        matched: best.length > 0,
        missing,
        best: (budget) => choosePassages(best, query, budget),
        everything(budget) {
          if (document.totalChars > budget) return undefined;
          const passages = choosePassages([...new Set([...best, ...chunks])], query, budget);
          const visible = (texts: { text: string }[]) =>
            texts.map(({ text }) => text.replace(/\s/g, "")).join("").length;
          return visible(passages) === visible(document.parts) ? passages : undefined;
        },
      };
    },
    find: (literal, offset, budget) => findMatches(document, literal, offset, budget),
    section: (request, budget) => readSection(document, request, budget),
    outline: (budget) => outlineOf(document, budget),
  };
}
