import { literalPattern } from "../text/literal.js";
import { fold, SYLLABIC, UNSPACED } from "./fold.js";
import { definingRowPattern, operatorPattern, operatorsIn } from "./operators.js";
import { withoutQuestionWords } from "./question-words.js";

export type Term = {
  /** Folded text, in which a space stands for a word's edge, or a pattern for the text as written. */
  match: string | RegExp;
  weight: number;
  /** A phrase or identifier. A section whose heading has it is about it. */
  exact: boolean;
};

/** A word or identifier of the query. */
export type Word = {
  text: string;
  /** Any one of these shows that the page has the word. */
  evidence: Term[];
  /** Any one of these shows that the page has something like it. */
  hints: Term[];
  isIdentifier: boolean;
  /** How much of the query's meaning the word is likely to carry; about 1 for a name. */
  share: number;
  /** A run of a script without spaces. Each piece of its evidence then counts as a word. */
  isUnspaced?: true;
};

export type Query = {
  terms: Term[];
  words: Word[];
  /** The whole query as a phrase, if it is short enough to be one. */
  phrase?: Term;
  /** The evidence for each thing asked for to the letter: an identifier, an operator or a quotation. */
  literals: Term[][];
  /** How many words stand outside those. */
  looseWords: number;
};

const WEIGHT = {
  word: 0.07,
  stem: 0.3,
  grams: 1,
  compoundPart: 0.1,
  shortWord: 0.2,
  letter: 0.12,
  name: 1.15,
  pair: 0.4,
  accented: 0.5,
  syllable: 0.45,
  syllables: 0.55,
  unspacedGram: 0.15,
  phrase: 1.2,
  identifier: 1,
  operator: 2,
};
const MAX_PHRASE_UNITS = 80;
const ABJAD = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;
/** The Arabic article, alone or after a one-letter particle. */
const ARTICLE = /^(?:[وف]?[بك]?ال|لل)(?=...)/;
const IDENTIFIER = /(?<![\w-])(?:--?|[@$.#])?\w+(?:(?:[-./:@#+]|::|->)\w+)*(?:\+\+|#(?!\w)|\((?=\)))?/g;
const IDENTIFIER_SIGN = /[^A-Za-z0-9]|[a-z][A-Z]/;
/** A capital anywhere but at the start marks a name. */
const CAPITALIZED = /(?<=\S\s+)\p{Lu}[\p{L}\p{M}]+/gu;
/** Folding makes one word of many where words are single syllables told apart by their accents, as in Vietnamese. */
const LATIN = "a-zA-ZÀ-ɏḀ-ỿ";
const SHORT_WORD = new RegExp(`(?<![${LATIN}])[${LATIN}]{2,6}(?![${LATIN}])`, "g");
const QUOTED = /["“«„「]([^"“”«»「」]+)["”“»」]/g;

/**
 * Breaks a query into terms without knowing its language. Overlapping pieces of words stand in for stemming,
 * for splitting compounds and for finding the words of scripts that have no spaces.
 */
export function parseQuery(query: string): Query {
  const composed = query.normalize("NFC");
  const names = new Set(composed.match(CAPITALIZED)?.map(fold));
  const terms = new Map<string | RegExp, Term>();
  const add = (match: string | RegExp, weight: number, exact = false): Term => {
    const term = terms.get(match) ?? { match, weight: 0, exact };
    terms.set(match, Object.assign(term, { weight: Math.max(term.weight, weight), exact: term.exact || exact }));
    return term;
  };
  const addGrams = (text: string, size: number, weight: number) => gramsOf(text, size).map((gram) => add(gram, weight));

  const addWord = (word: string): Omit<Word, "text" | "isIdentifier"> => {
    if (SYLLABIC.test(word)) {
      addGrams(word, 1, WEIGHT.syllable);
      return { evidence: addGrams(word, 2, WEIGHT.syllables), hints: [], share: WEIGHT.syllables, isUnspaced: true };
    }
    if (UNSPACED.test(word)) {
      for (const size of [3, 6]) addGrams(word, size, WEIGHT.unspacedGram);
      return {
        evidence: addGrams(word, 4, WEIGHT.unspacedGram),
        hints: [],
        share: WEIGHT.unspacedGram,
        isUnspaced: true,
      };
    }
    if (/\d/.test(word) && (word.length < 3 || /^\d+$/.test(word)))
      return { evidence: [add(` ${word} `, 1)], hints: [], share: 1 };
    const isAbjad = ABJAD.test(word);
    const core = isAbjad ? word.replace(ARTICLE, "") : word;
    // In every language short words are mostly grammar, even on a page that rarely uses them, as with "who".
    const byLength = Math.min(1, WEIGHT.shortWord + (isAbjad ? 2 : 1) * WEIGHT.letter * core.length);
    const share = names.has(word) ? WEIGHT.name : byLength;
    if (word.length < 3) return { evidence: [add(` ${word} `, share)], hints: [], share };
    const [padded, size] = isAbjad ? [core, 3] : [` ${core}`, 4];
    addGrams(padded, size, (share * WEIGHT.grams) / (padded.length - size + 1));
    const stem = stemOf(core);
    const evidence = [add(` ${word} `, share * WEIGHT.word), add(isAbjad ? stem : ` ${stem}`, share * WEIGHT.stem)];
    if (core.length >= 4) evidence.push(add(core, 0));
    return { evidence, hints: compoundParts(core).map((part) => add(` ${part}`, WEIGHT.compoundPart)), share };
  };

  const folded = fold(composed).split(" ").filter(Boolean);
  const words: Word[] = [...new Set(withoutQuestionWords(folded, composed))].map((text) => ({
    text,
    ...addWord(text),
    isIdentifier: false,
  }));
  for (let at = 1; at < folded.length; at++) add(asPair(folded[at - 1] ?? "", folded[at] ?? ""), WEIGHT.pair);
  const addPhrase = (phrase: string) =>
    phrase !== "" && phrase.length <= MAX_PHRASE_UNITS ? add(asPhrase(phrase), WEIGHT.phrase, true) : undefined;
  const phrase = addPhrase(fold(composed));
  const quotations = Array.from(composed.matchAll(QUOTED), ([quoted]) => addPhrase(fold(quoted)) ?? []).flat();
  for (const word of new Set(composed.toLowerCase().match(SHORT_WORD))) {
    if (fold(word) !== word) add(new RegExp(`(?<![${LATIN}])${word}(?![${LATIN}])`, "gi"), WEIGHT.accented);
  }
  for (const text of new Set(composed.match(IDENTIFIER))) {
    if (!IDENTIFIER_SIGN.test(text) || text.length > MAX_PHRASE_UNITS) continue;
    const evidence = identifierPatterns(text).map((pattern) => add(pattern, WEIGHT.identifier, true));
    words.push({ text: text.replace(/\($/, "()"), evidence, hints: [], isIdentifier: true, share: 1 });
  }
  const addSymbols = (text: string, pattern: RegExp, weight: number) =>
    words.push({ text, evidence: [add(pattern, weight, true)], hints: [], isIdentifier: true, share: 1 });
  for (const operator of operatorsIn(composed)) {
    addSymbols(operator, operatorPattern(operator), WEIGHT.operator);
    add(definingRowPattern(operator), WEIGHT.operator, true);
  }
  const symbols = composed.trim();
  if (words.length === 0 && symbols !== "") addSymbols(symbols, new RegExp(literalPattern(symbols), "g"), 1);

  const identifiers = words.filter(({ isIdentifier }) => isIdentifier);
  const loose = composed.replace(QUOTED, " ").replace(IDENTIFIER, (text) => (isCodeLike(text) ? " " : text));
  const looseWords = fold(loose)
    .split(" ")
    .reduce(
      (sum, word) => sum + (SYLLABIC.test(word) || UNSPACED.test(word) ? word.length / 2 : Number(word !== "")),
      0,
    );
  const literals = [
    ...identifiers.filter(({ text }) => isCodeLike(text)).map(({ evidence }) => evidence),
    ...quotations.map((term) => [term]),
  ];
  return {
    terms: [...terms.values()],
    words,
    phrase: identifiers.length === 0 ? phrase : undefined,
    literals,
    looseWords,
  };
}

/** A word with a hyphen in it is matched as an identifier, but is as likely to be plain language. */
const isCodeLike = (text: string) => IDENTIFIER_SIGN.test(text) && !/^[A-Za-z]+(?:-[a-z]+)+$/.test(text);

const stemOf = (word: string) => word.slice(0, Math.max(3, Math.ceil(word.length * 0.7)));

/** How the words within a long compound may start: its own first letters, and each ending long enough to be a word. */
function compoundParts(word: string): string[] {
  if (word.length < 8) return [];
  const endings = Array.from({ length: Math.min(word.length, 30) - 7 }, (_, at) => word.slice(at + 3, at + 9));
  return [word.slice(0, 5), ...endings];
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

/** Two words in a row. The second may end otherwise, as it mostly does in a language that inflects. */
function asPair(first: string, second: string): string {
  const pair = asPhrase(`${first} ${second}`);
  const ending = pair.endsWith(" ") && !/\d/.test(second) ? second.length - stemOf(second).length : 0;
  return ending > 0 ? pair.slice(0, -ending - 1) : pair;
}

/** The identifier as written, and its pieces however they are joined (`fs.promises.cp`, `fsPromises.cp`). */
function identifierPatterns(identifier: string): RegExp[] {
  const end = identifier.endsWith("(") ? "" : "(?!\\w|-\\w|\\.\\d)";
  // Case tells one-letter flags apart.
  const written = new RegExp(`(?<![\\w-])${literalPattern(identifier)}${end}`, /^-\w$/.test(identifier) ? "g" : "gi");
  const pieces = identifier.split(/[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])/).filter(Boolean);
  if (pieces.length < 2 || !/[A-Za-z]/.test(identifier)) return [written];
  // No edge is asked for at the start: fetched pages may lose the space before inline code.
  return [written, new RegExp(`${pieces.join("[^A-Za-z0-9]{0,2}")}(?!\\w)`, "gi")];
}
