/** The source of a regular expression that matches exactly `text`, with or without the `u` flag. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** Each group is what a keyboard gives, and what typesetting makes of it. */
const LOOKALIKES = ["'‘’ʼ′", '"“”„«»″', "-‐‑‒–−"];

/** Matches `text` as a person would type it: whatever the case, the style of quotes and dashes, and the line breaks. */
export function lookalikePattern(text: string): RegExp {
  const pieces = text.normalize("NFC").match(/\.\.\.|./gsu) ?? [];
  const source = pieces.map((piece, at) => {
    const group = LOOKALIKES.find((marks) => marks.includes(piece));
    if (group) return `[${group}]`;
    if (piece === "..." || piece === "…") return "(?:\\.\\.\\.|…)";
    if (piece === " ") return pieces[at - 1]?.trim() && pieces[at + 1]?.trim() ? "\\s+" : "\\p{Zs}";
    const decomposed = piece.normalize("NFD");
    return decomposed === piece ? literalPattern(piece) : `(?:${piece}|${literalPattern(decomposed)})`;
  });
  return new RegExp(source.join(""), "giu");
}
