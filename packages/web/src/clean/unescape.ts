import type { TextReader } from "@understudy/result-store";

const PUNCTUATION = /[!-/:-@[-`{-~]/g;
/** By UTF-16 unit, 1 for punctuation. */
const IS_MARK = new Uint8Array(0x10000);
for (const mark of "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") IS_MARK[mark.charCodeAt(0)] = 1;
const BACKSLASH = 0x5c;
/** A page is copied this much at a time, which keeps memory near the size of the text. */
const SLICE_UNITS = 32_768;
/** An escaped page has practically no bare punctuation: at most one mark for this many escaped ones. */
const ESCAPES_PER_BARE_MARK = 100;
/** A bare heading or fence, or a backslash as in `\d`, `\frac` or `C:\Users`: Fetch's escaping leaves none of them. */
const NEVER_ESCAPED = /^(?:#+ |```)|\\[^!-/:-@[-`{-~]/my;

/** Removes the backslash that Fetch puts before every ASCII punctuation mark. Any other text is returned as it is. */
export function unescapePage(text: string): string {
  const units = new Uint16Array(SLICE_UNITS + 1);
  const bytes = Buffer.from(units.buffer);
  const pieces: string[] = [];
  let bare = 0;
  for (let start = 0; start < text.length; ) {
    // One unit more, for an escape that the slice's end would divide.
    const length = bytes.write(text.slice(start, start + SLICE_UNITS + 1), "utf16le") / 2;
    units.fill(0, length);
    const end = Math.min(length, SLICE_UNITS);
    const cursor = { read: 0, written: 0 };
    while (dropBackslashes(units, end, cursor) < end) {
      NEVER_ESCAPED.lastIndex = start + cursor.read;
      if (NEVER_ESCAPED.test(text) || ++bare * ESCAPES_PER_BARE_MARK > text.length / 2) return text;
      units[cursor.written++] = units[cursor.read++] ?? 0;
    }
    pieces.push(bytes.toString("utf16le", 0, 2 * cursor.written));
    start += cursor.read;
  }
  const unescaped = pieces.join("");
  return bare * ESCAPES_PER_BARE_MARK > text.length - unescaped.length ? text : unescaped;
}

/** Works in place, which is several times faster than `replace`. Returns where it stopped: at a bare mark, or the end. */
function dropBackslashes(units: Uint16Array, end: number, cursor: { read: number; written: number }): number {
  let { read, written } = cursor;
  for (; read < end; read++) {
    if (IS_MARK[units[read] ?? 0] === 1) {
      if (units[read] !== BACKSLASH || IS_MARK[units[read + 1] ?? 0] !== 1) break;
      read++;
    }
    units[written++] = units[read] ?? 0;
  }
  cursor.read = read;
  cursor.written = written;
  return read;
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
