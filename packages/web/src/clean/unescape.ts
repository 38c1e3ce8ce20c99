import type { TextReader } from "@understudy/result-store";

const PUNCTUATION = /[!-/:-@[-`{-~]/g;
const ESCAPE = /\\([!-/:-@[-`{-~])/g;
const BACKSLASH = 0x5c;
/** An escaped page has practically no bare punctuation: at most one mark for this many escaped ones. */
const ESCAPES_PER_BARE_MARK = 100;
/** Replacing slice by slice keeps memory near the size of the text. */
const SLICE_UNITS = 65_536;

function isPunctuation(unit: number): boolean {
  return (unit > 32 && unit < 48) || (unit > 57 && unit < 65) || (unit > 90 && unit < 97) || (unit > 122 && unit < 127);
}

/** Removes the backslash that Fetch puts before every ASCII punctuation mark. Any other text is returned as it is. */
export function unescapePage(text: string): string {
  // A bare heading or fence shows ordinary Markdown, however many escapes its code has.
  if (!text.includes("\\") || /^(?:#+ |```)/m.test(text)) return text;
  const cuts = [0];
  let escaped = 0;
  let bare = 0;
  for (let index = 0, nextCut = SLICE_UNITS; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (!isPunctuation(unit)) continue;
    if (index >= nextCut) {
      cuts.push(index);
      nextCut = index + SLICE_UNITS;
    }
    if (unit === BACKSLASH && isPunctuation(text.charCodeAt(index + 1))) {
      escaped++;
      index++;
    } else bare++;
  }
  if (bare * ESCAPES_PER_BARE_MARK > escaped) return text;
  return cuts.map((start, number) => text.slice(start, cuts[number + 1]).replace(ESCAPE, "$1")).join("");
}

const escapePage = (text: string) => text.replace(PUNCTUATION, "\\$&");

/** Pages and summaries are searched. A page that was archived with its escapes is read without them. */
export const readArchivedText: TextReader = (key, saved) => {
  if (key === "summary") return { text: saved };
  if (key !== "content") return undefined;
  const hasBareMark = /(?<!\\)[!-/:-@[\]-`{-~]/.test(saved);
  const text = hasBareMark ? saved : unescapePage(saved);
  return text !== saved && escapePage(text) === saved ? { text, encode: escapePage } : { text: saved };
};
