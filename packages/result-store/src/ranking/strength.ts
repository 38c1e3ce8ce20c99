import { rarity } from "./bm25.js";
import type { Query, Term, Word } from "./query-terms.js";
import type { Survey } from "./rarest.js";

/**
 * How far word matching can be trusted. It is `decisive` for an identifier or phrase that the text has and for a
 * query that quotes it, and `weak` when the best passage holds little of what was asked.
 */
export type Strength = "decisive" | "fair" | "weak";

/** Beside an identifier or a quotation, this many other words only say what it is, as in `--retry option`. */
const LABEL_WORDS = 2;
/** One reply has room for about this many chunks. */
const FEW_CHUNKS = 6;
/** `coverage` is the share of the query that the best passage holds; `rareWords` is that part, in unique words. */
const DECISIVE = { coverage: 0.8, rareWords: 3 };
/** A query padded with synonyms is never covered, so it takes both shortfalls to be weak. */
const WEAK = { coverage: 0.5, rareWords: 2.5 };
/** A passage that scores twice the first one left out is no weak match, if it holds a fair part of the query. */
const CLEAR_LEAD = { times: 2, coverage: 1 / 3 };
/** Of the overlapping pieces of a script without spaces, many straddle two words and so occur nowhere. */
const ABSENT_PIECE = 0.2;

/** `ranked` has the chunks' numbers and scores, best first. */
export function strengthOf(
  query: Query,
  survey: Survey,
  ranked: { number: number; score: number }[],
  totalChunks: number,
): Strength {
  const { number: best = 0, score = 0 } = ranked[0] ?? {};
  const { literals, phrase, words, looseWords } = query;
  const occurrences = new Map(survey.rarest);
  const spreadOf = (terms: Term[]) => Math.max(0, ...terms.map((term) => survey.spread.get(term) ?? 0));
  const isNear = (chunk: number) => Math.abs(chunk - best) <= 1;
  const isTopic = (terms: Term[]) =>
    spreadOf(terms) <= FEW_CHUNKS && terms.some((term) => occurrences.get(term)?.headings.some(isNear));
  if (phrase && spreadOf([phrase]) > 0) return "decisive";
  const isLookUp = literals.length > 0 && literals.every((terms) => spreadOf(terms) > 0);
  if (isLookUp && (looseWords <= LABEL_WORDS || literals.every(isTopic))) return "decisive";

  let [held, asked] = [0, 0];
  for (const { evidence, share, isPiece } of words.flatMap(piecesOf)) {
    const spread = spreadOf(evidence);
    const worth = share * rarity(Math.min(totalChunks, Math.max(1, spread)), totalChunks);
    const surveyed = evidence.flatMap((term) => occurrences.get(term) ?? []);
    asked += isPiece && spread === 0 ? worth * ABSENT_PIECE : worth;
    // A word too common to have been surveyed is taken as held.
    if (surveyed.length === 0 ? spread > 0 : surveyed.some(({ chunks }) => chunks.some(isNear))) held += worth;
  }
  const [coverage, rareWords] = [held / asked, held / rarity(1, totalChunks)];
  if (coverage >= DECISIVE.coverage && rareWords >= DECISIVE.rareWords) return "decisive";
  const standsOut = score >= CLEAR_LEAD.times * (ranked[FEW_CHUNKS]?.score ?? score);
  if (standsOut && coverage >= CLEAR_LEAD.coverage) return "fair";
  return coverage < WEAK.coverage && rareWords < WEAK.rareWords ? "weak" : "fair";
}

function piecesOf({ evidence, share, isUnspaced }: Word): { evidence: Term[]; share: number; isPiece?: true }[] {
  return isUnspaced ? evidence.map((term) => ({ evidence: [term], share, isPiece: true })) : [{ evidence, share }];
}
