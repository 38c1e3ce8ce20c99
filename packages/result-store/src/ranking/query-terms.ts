import { literalPattern } from "../text/literal.js";
import { createFolder, SYLLABIC, UNSPACED } from "./fold.js";

export type Term = {
  /** Folded text, in which a space stands for a word's edge, or a pattern for the text as written. */
  match: string | RegExp;
  weight: number;
  /** A phrase or identifier. A section whose heading has it is about it. */
  exact: boolean;
};

/** A word or identifier of the query, with the terms of which any one shows that the page has it. */
export type Word = { text: string; evidence: Term[]; isIdentifier: boolean };

export type Query = { terms: Term[]; words: Word[] };

const WEIGHT = {
  word: 0.3,
  stem: 0.2,
  grams: 0.8,
  pair: 0.25,
  syllable: 0.45,
  syllables: 0.55,
  phrase: 1.2,
  identifier: 1,
};
const MAX_PHRASE_UNITS = 80;
const ABJAD = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
/** The Arabic article, alone or after a one-letter particle. */
const ARTICLE = /^(?:[وف]?[بك]?ال|لل)(?=...)/;
const IDENTIFIER = /(?<![\w-])(?:--?|[@$.#])?\w+(?:(?:[-./:@#+]|::|->)\w+)*(?:\+\+|#(?!\w))?/g;
const IDENTIFIER_SIGN = /[^A-Za-z0-9]|[a-z][A-Z]/;
const QUOTED = /["“«„「]([^"“”«»「」]+)["”“»」]/g;

/**
 * Breaks a query into terms without knowing its language. Overlapping pieces of words stand in for stemming,
 * for splitting compounds and for finding the words of scripts that have no spaces.
 */
export function parseQuery(query: string): Query {
  const fold = createFolder();
  const terms = new Map<string | RegExp, Term>();
  const add = (match: string | RegExp, weight: number, exact = false): Term => {
    const term = terms.get(match) ?? { match, weight: 0, exact };
    terms.set(match, Object.assign(term, { weight: Math.max(term.weight, weight), exact: term.exact || exact }));
    return term;
  };
  const addGrams = (text: string, size: number, weight: number) => gramsOf(text, size).map((gram) => add(gram, weight));

  const addWord = (word: string): Term[] => {
    if (SYLLABIC.test(word)) {
      addGrams(word, 1, WEIGHT.syllable);
      return addGrams(word, 2, WEIGHT.syllables);
    }
    if (UNSPACED.test(word)) {
      addGrams(word, 3, WEIGHT.grams / 4);
      return addGrams(word, 5, WEIGHT.grams / 6).concat(addGrams(word, 4, 0));
    }
    const isAbjad = ABJAD.test(word);
    if (word.length < 3 || /^\d+$/.test(word)) return [add(` ${word} `, 1)];
    const core = isAbjad ? word.replace(ARTICLE, "") : word;
    const [padded, size] = isAbjad ? [core, 3] : [` ${core} `, 4];
    addGrams(padded, size, WEIGHT.grams / (padded.length - size + 1));
    const stem = core.slice(0, Math.max(3, Math.ceil(core.length * 0.7)));
    const evidence = [add(` ${word} `, WEIGHT.word), add(isAbjad ? stem : ` ${stem}`, WEIGHT.stem)];
    // A word may be the end of a compound, and a compound's end may be a word.
    return core.length > 4 ? [...evidence, add(`${core.slice(-7)} `, 0)] : evidence;
  };

  const composed = query.normalize("NFC");
  const folded = fold(composed).split(" ").filter(Boolean);
  const words: Word[] = [...new Set(folded)].map((text) => ({ text, evidence: addWord(text), isIdentifier: false }));
  for (let at = 1; at < folded.length; at++) add(asPhrase(`${folded[at - 1]} ${folded[at]}`), WEIGHT.pair);
  for (const phrase of [composed, ...Array.from(composed.matchAll(QUOTED), (quoted) => quoted[1] ?? "")].map(fold)) {
    if (phrase !== "" && phrase.length <= MAX_PHRASE_UNITS) add(asPhrase(phrase), WEIGHT.phrase, true);
  }
  for (const text of new Set(composed.match(IDENTIFIER))) {
    if (!IDENTIFIER_SIGN.test(text) || text.length > MAX_PHRASE_UNITS) continue;
    const evidence = identifierPatterns(text).map((pattern) => add(pattern, WEIGHT.identifier, true));
    words.push({ text, evidence, isIdentifier: true });
  }
  const symbols = composed.trim();
  if (words.length === 0 && symbols !== "") {
    words.push({
      text: symbols,
      evidence: [add(new RegExp(literalPattern(symbols), "g"), 1, true)],
      isIdentifier: true,
    });
  }
  return { terms: [...terms.values()], words };
}

function gramsOf(text: string, size: number): string[] {
  const letters = [...text];
  const count = Math.max(1, letters.length - size + 1);
  return Array.from({ length: count }, (_, start) => letters.slice(start, start + size).join(""));
}

/** Demands a word's edge at each end, unless the script there shows none. */
function asPhrase(folded: string): string {
  const edge = (letter: string) => (SYLLABIC.test(letter) || UNSPACED.test(letter) ? "" : " ");
  return `${edge(folded.slice(0, 1))}${folded}${edge(folded.slice(-1))}`;
}

/** The identifier as written, and its pieces however they are joined (`fs.promises.cp`, `fsPromises.cp`). */
function identifierPatterns(identifier: string): RegExp[] {
  const written = new RegExp(`(?<![\\w-])${literalPattern(identifier)}(?!\\w|-\\w|\\.\\d)`, "gi");
  const pieces = identifier.split(/[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean);
  if (pieces.length < 2 || !/[A-Za-z]/.test(identifier)) return [written];
  // No edge is asked for at the start: fetched pages may lose the space before inline code.
  return [written, new RegExp(`${pieces.join("[^A-Za-z0-9]{0,2}")}(?![A-Za-z0-9])`, "gi")];
}
