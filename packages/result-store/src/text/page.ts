import { countCodePoints } from "./code-points.js";

export type TextPage = {
  text: string;
  offset: number;
  returned_chars: number;
  total_chars: number;
  /** Null at the end of the text. */
  next_offset: number | null;
  eof: boolean;
};

/** Describes `text` as the part of a longer text that starts at code point `offset`. */
export function toPage(text: string, offset: number, totalChars: number): TextPage {
  const returned = countCodePoints(text);
  const eof = offset + returned >= totalChars;
  const next = eof ? null : offset + returned;
  return { text, offset, returned_chars: returned, total_chars: totalChars, next_offset: next, eof };
}
