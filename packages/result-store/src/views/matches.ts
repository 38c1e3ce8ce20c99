import { cite, type Document, type Part } from "../document/document.js";
import { jsonChars } from "../text/budget.js";
import { alignToCodePoint } from "../text/code-points.js";
import { lookalikePattern } from "../text/literal.js";
import { type Excerpt, fitExcerpt } from "./excerpt.js";

/** A match's `offset` is that of the matched text itself; its `text` also shows what stands around it. */
export type Matches = { matches: Excerpt[]; total_matches: number; next_offset: number | null };

const CONTEXT = 80;

/** Counts every occurrence, however it is typeset, and lists those from `offset` on within `budget` code points. */
export function findMatches(document: Document, literal: string, offset: number, budget: number): Matches {
  const pattern = lookalikePattern(literal);
  const result: Matches = { matches: [], total_matches: 0, next_offset: null };
  let room =
    budget - jsonChars({ ...result, total_matches: document.totalChars, next_offset: document.totalChars + 1e3 });
  for (const part of document.parts) {
    const from = part.indexAt(offset);
    for (let match = pattern.exec(part.text); match; match = pattern.exec(part.text)) {
      result.total_matches++;
      if (match.index < from || result.next_offset !== null) continue;
      const excerpt = excerptOf(part, match.index, pattern.lastIndex, CONTEXT);
      const cost = jsonChars(excerpt) + ",".length;
      if (cost <= room) result.matches.push(excerpt);
      else if (result.matches.length > 0) result.next_offset = excerpt.offset;
      else result.matches.push(fitExcerpt(excerptOf(part, match.index, pattern.lastIndex, 0), room));
      room -= cost;
    }
  }
  return result;
}

function excerptOf(part: Part, start: number, end: number, lead: number): Excerpt {
  const from = alignToCodePoint(part.text, Math.max(0, start - lead));
  return { text: part.text.slice(from, alignToCodePoint(part.text, end + CONTEXT)), ...cite(part, start) };
}
