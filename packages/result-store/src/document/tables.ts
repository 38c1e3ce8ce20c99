import type { Part } from "./document.js";
import { paragraphAt } from "./paragraphs.js";
import { type Stretch, textOf } from "./stretch.js";

const MAX_ROW_CHARS = 4000;
const TABLE_REACH = 200_000;
/** The row of dashes under a table's header. */
const RULE = /^[:| \t]*-[-:| \t]*\r?$/;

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
