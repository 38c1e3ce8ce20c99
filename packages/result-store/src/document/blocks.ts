import { stretchAt } from "./definitions.js";
import type { Part } from "./document.js";
import { headingBefore } from "./headings.js";
import { isListOrTable, looksLikeCode, looksLikeProse } from "./line-kinds.js";
import { paragraphAfter, paragraphAt, paragraphBefore, type Stretch, textOf } from "./paragraphs.js";

/** Unfenced code is followed this far each way, which is beyond what one passage takes. */
const CODE_REACH = 4000;
const MAX_ROW_CHARS = 4000;
const TABLE_REACH = 200_000;
/** The row of dashes under a table's header. */
const RULE = /^[ \t]*(?=[^\n]*\|)\|?[ :]*-[-:| \t]*\r?$/;

/** The block of code that a cut at `index` would divide. */
export function codeAcross(part: Part, index: number): Stretch | undefined {
  const { text } = part;
  const fence = stretchAt(part.headings.fences, index);
  if (fence) return index > fence.start ? fence : undefined;
  const [first, last] = [paragraphBefore(text, index), paragraphAfter(text, index)];
  if (!isCode(part, first) || !isCode(part, last)) return undefined;
  let [{ start }, { end }] = [first, last];
  while (index - start < CODE_REACH) {
    const above = paragraphBefore(text, start);
    if (!isCode(part, above)) break;
    start = above.start;
  }
  while (end - index < CODE_REACH) {
    const below = paragraphAfter(text, end);
    if (!isCode(part, below)) break;
    end = below.end;
  }
  return { start, end };
}

function isCode(part: Part, paragraph: Stretch | undefined): paragraph is Stretch {
  if (!paragraph) return false;
  const { start } = paragraph;
  const { headings } = part;
  if (headings.starts[headingBefore(headings, start)] === start || stretchAt(headings.fences, start)) return false;
  if (start < (stretchAt(part.definitions(), start)?.bodyStart ?? 0)) return false;
  const written = textOf(part.text, paragraph);
  if (isListOrTable(written) || looksLikeProse(written)) return false;
  const lines = written.split("\n");
  return lines.filter((line) => looksLikeCode(line) || /^#(?!##+ )|^[A-Z]{4,} /.test(line)).length * 2 >= lines.length;
}

/** The table row that a cut at `index` would divide. */
export function rowAcross({ text }: Part, index: number): Stretch | undefined {
  const from = Math.max(0, index - MAX_ROW_CHARS);
  const start = from + text.slice(from, index).lastIndexOf("\n") + 1;
  const end = index + text.slice(index, index + MAX_ROW_CHARS).search(/\n|$/);
  return start < index && index < end && text[start] === "|" ? { start, end } : undefined;
}

/** The header row of the table that text starting at `index` is in the middle of. */
export function tableHeaderAbove({ text }: Part, index: number): string | undefined {
  if (!textOf(text, paragraphAt(text, index)).includes("|")) return undefined;
  const above = text.slice(Math.max(0, index - TABLE_REACH), index).split("\n");
  const own = `${above.pop()}${text.slice(index, index + MAX_ROW_CHARS).split("\n", 1)[0]}`;
  const rows = [...above.slice(above.findLastIndex((line) => !line.includes("|")) + 1), own];
  const rule = own.includes("|") ? rows.findLastIndex((line) => RULE.test(line)) : -1;
  return rule > 0 ? rows[rule - 1]?.trim() : undefined;
}
