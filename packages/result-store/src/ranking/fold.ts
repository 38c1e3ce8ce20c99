/** Scripts in which one character is about a syllable. */
export const SYLLABIC = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]/u;
/** Alphabets written without spaces between words. */
export const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** Accents, Hebrew and Arabic vowel signs, the tatweel, the nukta, variation selectors and invisible characters. */
const OPTIONAL = /[\u0300-\u036f]|(?=\p{M})[\u0591-\u06ed]|\u0640|\u093c|[\ufe00-\ufe0f]|\p{Cf}/gu;
/** Letters that people write for one another, and that Unicode does not decompose. */
const VARIANTS: Record<string, string> = {
  ...{ ß: "ss", æ: "ae", œ: "oe", ı: "i", đ: "d", ł: "l", ø: "o", ς: "σ" },
  ...{ ة: "ه", ى: "ي", ی: "ي", ک: "ك", "\u0901": "\u0902" },
};
const DIGIT = /\p{Nd}/u;
const SPACE = 0x20;

const UNKNOWN = 0;
const SEPARATOR = 1;
const LETTER = 2;
const UNSPACED_LETTER = 3;
/** Folds to nothing, or to several units. */
const IRREGULAR = 4;

function foldCharacter(character: string): string {
  if (character < "\x80") return character.toLowerCase();
  const bare = character.normalize("NFKD").toLowerCase().replace(OPTIONAL, "").normalize("NFC");
  return [...bare].map((letter) => VARIANTS[letter] ?? (DIGIT.test(letter) ? digitValue(letter) : letter)).join("");
}

/** Every script's digits stand in runs of ten, from zero. */
function digitValue(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

function kindOf(unit: string): number {
  if (unit < "\x80") return /[a-z\d]/.test(unit) ? LETTER : SEPARATOR;
  if (SYLLABIC.test(unit) || UNSPACED.test(unit)) return /[\p{L}\p{M}\p{N}]/u.test(unit) ? UNSPACED_LETTER : SEPARATOR;
  return /[\p{L}\p{M}\p{N}]/u.test(unit) ? LETTER : SEPARATOR;
}

/** By UTF-16 unit, filled as units are met. */
const learnt = {
  kinds: new Uint8Array(0x10000),
  folded: new Uint16Array(0x10000),
  irregular: new Map<number, string>(),
};

function learn(unit: number): number {
  const character = String.fromCharCode(unit);
  const folded = foldCharacter(character);
  const kind = folded.length === 1 && character.isWellFormed() ? kindOf(folded) : IRREGULAR;
  if (kind === IRREGULAR) learnt.irregular.set(unit, folded);
  learnt.folded[unit] = folded.charCodeAt(0);
  learnt.kinds[unit] = kind;
  return kind;
}

/**
 * Collects text in the form that is compared: without case or accents, and with exactly one space wherever
 * a word ends or the script changes. It works unit by unit from a table, because pages can be very long.
 */
export class FoldedText {
  units: Uint16Array;
  length = 0;
  #previous = SEPARATOR;

  constructor(capacity: number) {
    this.units = new Uint16Array(capacity + 1);
    this.#push(SPACE, SEPARATOR);
  }

  /** Appends a stretch of text and a space. */
  append(text: string, from: number, to: number): void {
    for (
      let index = this.#appendRegular(text, from, to);
      index < to;
      index = this.#appendRegular(text, index + 1, to)
    ) {
      const unit = text.charCodeAt(index);
      const kind = learnt.kinds[unit] || learn(unit);
      if (kind !== IRREGULAR) this.#add(learnt.folded[unit] ?? SPACE, kind);
      else if (unit < 0xd800 || unit > 0xdfff) this.#addAll(learnt.irregular.get(unit) ?? "");
      else if ((text.codePointAt(index) ?? 0) > 0xffff) this.#addAstral(text.slice(index, ++index + 1));
      else this.#add(SPACE, SEPARATOR);
    }
    this.#add(SPACE, SEPARATOR);
  }

  /** The common case of `append`, kept small so that it is compiled early. Returns the index at which it had to stop. */
  #appendRegular(text: string, from: number, to: number): number {
    const { units } = this;
    const { kinds, folded } = learnt;
    const stop = Math.min(to, from + ((units.length - this.length) >> 1));
    let { length } = this;
    let previous = this.#previous;
    let index = from;
    for (; index < stop; index++) {
      const unit = text.charCodeAt(index);
      const kind = kinds[unit] ?? UNKNOWN;
      if (kind === UNKNOWN || kind === IRREGULAR) break;
      if (kind !== previous && previous !== SEPARATOR) units[length++] = SPACE;
      if (kind !== SEPARATOR) units[length++] = folded[unit] ?? SPACE;
      previous = kind;
    }
    this.length = length;
    this.#previous = previous;
    return index;
  }

  #addAll(folded: string): void {
    for (let index = 0; index < folded.length; index++) {
      const unit = folded.charCodeAt(index);
      const kind = learnt.kinds[unit] ?? UNKNOWN;
      this.#add(unit, kind === UNKNOWN || kind === IRREGULAR ? kindOf(folded.charAt(index)) : kind);
    }
  }

  #addAstral(character: string): void {
    const kind = kindOf(character);
    const folded = kind === SEPARATOR ? " " : character.normalize("NFKC").toLowerCase();
    for (let index = 0; index < folded.length; index++) this.#add(folded.charCodeAt(index), kind);
  }

  #add(unit: number, kind: number): void {
    if (kind !== this.#previous && this.#previous !== SEPARATOR) this.#push(SPACE, SEPARATOR);
    if (kind !== SEPARATOR) this.#push(unit, kind);
  }

  #push(unit: number, kind: number): void {
    if (this.length === this.units.length) {
      const grown = new Uint16Array(Math.ceil(this.length * 1.25) + 64);
      grown.set(this.units);
      this.units = grown;
    }
    this.units[this.length++] = unit;
    this.#previous = kind;
  }
}

/** Folds a short text, such as a piece of a query. The result has no space at either end. */
export function fold(text: string): string {
  const folded = new FoldedText(text.length + 2);
  folded.append(text, 0, text.length);
  return String.fromCharCode(...folded.units.subarray(0, folded.length)).trim();
}
