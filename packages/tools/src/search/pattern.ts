/** One way to understand a pattern. */
export interface Reading {
  regex: string;
  /** Tells the model, when this is not the pattern as ripgrep would read it. */
  note?: string;
}

/** An escape, a class or one character, and a `*` or `+` that repeats it. */
const PIECE = /(\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|.)([*+]?)/gsu;
/** Grep's basic syntax and ripgrep's give these the opposite meanings with and without a backslash. */
const FLIPPED = /^\\?[|(){}+?]$/;

const escaped = (text: string): string => text.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&");

export const plainText = (pattern: string): Reading => ({
  regex: escaped(pattern),
  note: "[Searched as plain text, not as a regex.]",
});

const piecesOf = (pattern: string): string[] =>
  [...pattern.matchAll(PIECE)].flatMap(([, piece = "", repeat]) => (repeat ? [piece, repeat] : [piece]));

/** In the order in which to try them: a later one is for when those before it find nothing, or do not parse. */
export function readingsOf(pattern: string, literal: boolean): Reading[] {
  if (literal) return [{ regex: escaped(pattern) }];
  const pieces = piecesOf(pattern);
  const given = { regex: pattern };
  const flipped = pieces.map((piece) => (FLIPPED.test(piece) ? (piece[1] ?? `\\${piece}`) : piece)).join("");
  const basic = { regex: flipped, note: "[Read in grep's basic syntax.]" };
  const either = {
    regex: pieces.map((piece) => (piece === "\\|" ? "|" : piece)).join(""),
    note: "[\\| was read as |.]",
  };
  // An empty alternative would match every line, so `a \|\| b` and `^\|` can only mean the sign itself.
  const mayMeanOr = pieces.includes("\\|") && !pieces.includes("|") && !/^\^?\\\||\\\|(?:\\\||\$?$)/.test(pattern);
  if (!mayMeanOr) {
    const isBasic = /\\\{\d+,?\d*\\\}|[\]\w]\\\+/.test(pattern);
    // A pattern with a backslash, `|` or `.*` was written as a regex on purpose.
    const mayBeCode = /[([$+?*{]/.test(pattern) && !/[\\|]|\.[*+]|^\^|\(\?/.test(pattern);
    return [given, ...(isBasic ? [basic] : []), ...(mayBeCode ? [plainText(pattern)] : [])];
  }
  const ways = /\\\((?:(?!\\\)).)*\\\|.*\\\)/.test(pattern) ? [basic, either] : [either, basic];
  // With spaces around it, as in a union type, the sign itself is the likelier meaning.
  const readings = /(?: |\\s)[*+?]?\\\|(?: |\\s)/.test(pattern) ? [given, ...ways] : ways;
  return readings.filter(({ regex }, index) => readings.findIndex((other) => other.regex === regex) === index);
}

/** Lets `.*` and `[^"]*` run over bytes that are not UTF-8, so that the ASCII on both sides of them still matches. */
export const acrossAnyBytes = (regex: string): string =>
  regex.replace(PIECE, (whole, piece: string, repeat: string) =>
    repeat && /^(?:\.|\\S|\[\^(?:[ -[\]-~]|\\[^pPux])+\])$/.test(piece)
      ? `(?:${piece}|(?-u:[\\x80-\\xff]))${repeat}`
      : whole,
  );

/** Whether the pattern can match letters outside ASCII, which it cannot find in a file of unknown encoding. */
export const namesOtherLetters = (regex: string): boolean => /[^\0-\x7f]|\\[pu]|\\x(?:\{|[89a-f])/i.test(regex);
