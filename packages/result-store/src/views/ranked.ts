import type { Region } from "../document/document.js";
import type { ChunkIndex } from "../ranking/chunk-index.js";
import { type Ranking, rankChunks } from "../ranking/rank.js";
import type { Strength } from "../ranking/strength.js";
import { jsonChars } from "../text/budget.js";
import type { Excerpt } from "./excerpt.js";
import { type Outline, outlineAbove } from "./outline.js";
import { choosePassages, passageOf } from "./passages.js";
import { findSection } from "./section.js";
import { type Candidate, shortlistOf, toCandidate } from "./shortlist.js";

export type Shortlist = {
  candidates: Candidate[];
  /** The candidates of these numbers as passages, in this order, and then the best matches that there is room for. */
  best(budget: number, numbers: number[]): Excerpt[];
};

export type Ranked = {
  matched: boolean;
  strength: Strength;
  /** Words of the query that occur nowhere, when that is worth saying. */
  missing: string[];
  missingIdentifiers: string[];
  /** The best passages, best first. */
  best(budget: number): Excerpt[];
  /** Where to read on: the entries or headings of the best matches that `shown` does not hold, best first. */
  leads(budget: number, shown: Excerpt[]): Outline;
  /** All of the text as passages, best first, or undefined if it does not fit. */
  everything(budget: number): Excerpt[] | undefined;
  /** The likeliest `chars` characters of the text, for a better judge than word matching to choose from. */
  shortlist(chars: number): Shortlist;
};

const MAX_LEADS = 40;

export function rankDocument(index: ChunkIndex, query: string, favoured?: Region): Ranked {
  const { chunks, parts } = index;
  const ranking = withNamedEntry(index, query, rankChunks(index, query, favoured));
  const { best, strength, missing, missingIdentifiers } = ranking;
  return {
    matched: best.length > 0,
    strength,
    missing,
    missingIdentifiers,
    best: (budget) => choosePassages(best, query, budget),
    leads(budget, shown) {
      const isNew = ({ part, start, end }: Region) =>
        !shown.some(({ text }) => text.includes(part.text.slice(start, end).trim()));
      return outlineAbove(parts, best.slice(0, MAX_LEADS).filter(isNew), budget);
    },
    everything(budget) {
      if (parts.reduce((sum, { text }) => sum + text.length, 0) > 2 * budget) return undefined;
      const passages = choosePassages([...new Set([...best, ...chunks])], query, Number.POSITIVE_INFINITY);
      const [part] = parts;
      if (!part || parts.length > 1) return jsonChars(passages) <= budget ? passages : undefined;
      // One passage for the whole page costs less than one for each section, and keeps what the page repeats.
      const visible = (texts: { text: string }[]) => texts.map(({ text }) => text.replace(/\s/g, "")).join("").length;
      const isComplete = visible(passages) === visible(parts);
      const whole = [passageOf({ part, start: 0, end: part.text.length })];
      return [...(isComplete ? [passages] : []), whole].find((choice) => jsonChars(choice) <= budget);
    },
    shortlist(chars) {
      const listed = shortlistOf(index, ranking, chars, favoured);
      return {
        candidates: listed.map(toCandidate),
        best: (budget, numbers) =>
          choosePassages([...numbers.flatMap((number) => listed[number - 1] ?? []), ...best], query, budget),
      };
    },
  };
}

/** A manual may define `os.DirEntry.name` without ever spelling it out. That entry then comes first. */
function withNamedEntry({ parts, chunks }: ChunkIndex, query: string, ranking: Ranking): Ranking {
  const name = ranking.missingIdentifiers.find((identifier) => /[a-z]\.[a-z_]/i.test(identifier));
  const entry = name && findSection(parts, name, 0);
  if (!entry) return ranking;
  const own = chunks.filter(({ part, start }) => part === entry.part && start >= entry.start && start < entry.end);
  const isAlone = query.trim() === name;
  const matching = ranking.best.filter((chunk) => own.includes(chunk));
  const without = (names: string[]) => names.filter((other) => other !== name);
  return {
    ...ranking,
    best: [...new Set([...own.slice(0, 1), ...(isAlone ? own : matching), ...ranking.best])],
    strength: isAlone ? "decisive" : "fair",
    missing: isAlone ? [] : without(ranking.missing),
    missingIdentifiers: without(ranking.missingIdentifiers),
  };
}
