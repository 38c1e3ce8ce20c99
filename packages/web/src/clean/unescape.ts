import type { TextReader } from "@understudy/result-store";

const PUNCTUATION = /[!-/:-@[-`{-~]/g;
const ESCAPE = /\\([!-/:-@[-`{-~])/g;
/** Text without a bare mark, in slices, which keeps memory near the size of the text. */
const ESCAPED_SLICE = /(?:[^!-/:-@[-`{-~]*\\[!-/:-@[-`{-~]){1,4096}|[^!-/:-@[-`{-~]+/y;
/** An escaped page has practically no bare punctuation: at most one mark for this many escaped ones. */
const ESCAPES_PER_BARE_MARK = 100;
/** A bare heading or fence, or a backslash as in `\d`, `\frac` or `C:\Users`: Fetch's escaping leaves none of them. */
const NEVER_ESCAPED = /^(?:#+ |```)|\\[^!-/:-@[-`{-~]/my;

/** Removes the backslash that Fetch puts before every ASCII punctuation mark. Any other text is returned as it is. */
export function unescapePage(text: string): string {
  const [escapedSlice, neverEscaped] = [new RegExp(ESCAPED_SLICE), new RegExp(NEVER_ESCAPED)];
  const pieces: string[] = [];
  let escaped = 0;
  let bare = 0;
  for (let index = 0; index < text.length; ) {
    escapedSlice.lastIndex = neverEscaped.lastIndex = index;
    const slice = escapedSlice.exec(text)?.[0];
    if (!slice && (neverEscaped.test(text) || ++bare * ESCAPES_PER_BARE_MARK > text.length / 2)) return text;
    const piece = slice?.replace(ESCAPE, "$1") ?? text.charAt(index);
    pieces.push(piece);
    escaped += (slice ?? piece).length - piece.length;
    index += (slice ?? piece).length;
  }
  return bare * ESCAPES_PER_BARE_MARK > escaped ? text : pieces.join("");
}

const escapePage = (text: string) => text.replace(PUNCTUATION, "\\$&");

/** Pages and summaries are searched. */
export const readCleanText: TextReader = (key, text) => (key === "content" || key === "summary" ? { text } : undefined);

/** A page that was archived with its escapes is read without them. */
export const readArchivedText: TextReader = (key, saved) => {
  if (key !== "content" || /(?<!\\)[!-/:-@[\]-`{-~]/.test(saved)) return readCleanText(key, saved);
  const text = unescapePage(saved);
  return text !== saved && escapePage(text) === saved ? { text, encode: escapePage } : { text: saved };
};
