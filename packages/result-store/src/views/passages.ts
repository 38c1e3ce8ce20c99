import { codeAcross } from "../document/code-blocks.js";
import { cite, type Part, type Region } from "../document/document.js";
import { headingBefore } from "../document/headings.js";
import { stretchAt } from "../document/stretch.js";
import { rowAcross, tableHeaderAbove } from "../document/tables.js";
import { jsonChars } from "../text/budget.js";
import { alignToCodePoint } from "../text/code-points.js";
import { literalPattern } from "../text/literal.js";
import { type Excerpt, fitExcerpt } from "./excerpt.js";

type Chosen = Region & { passage: Excerpt; cost: number };

/** After this many chunks that did not fit, the room left is not worth filling with weaker ones. */
const MAX_MISSES = 6;
const LEAD_IN = 30;
/** A chunk grows to hold whole code and table rows while it takes no more than this share of the budget. */
const WHOLE_BLOCK_SHARE = 0.6;
const MAX_HEADER_CHARS = 300;

/** Takes chunks, best first, while the list fits `budget` code points of JSON. Neighbours join into one passage. */
export function choosePassages(ranked: Region[], query: string, budget: number): Excerpt[] {
  let chosen: Chosen[] = [];
  let room = budget - "[".length;
  let misses = 0;
  for (const chunk of ranked) {
    const text = chunk.part.text.slice(chunk.start, chunk.end).trim();
    if (text === "" || isShown(text, chunk.part, chosen)) continue;
    const region = withWholeBlocks(chunk, budget * WHOLE_BLOCK_SHARE);
    const neighbours = chosen.filter((other) => joins(other, region) || joins(region, other));
    const joined = describe({
      part: chunk.part,
      start: Math.min(region.start, ...neighbours.map(({ start }) => start)),
      end: Math.max(region.end, ...neighbours.map(({ end }) => end)),
    });
    const cost = neighbours.reduce((added, neighbour) => added - neighbour.cost, joined.cost);
    if (cost > room) {
      if (chosen.length === 0) return [cutToFit(chunk, query, room - 1)];
      if (++misses === MAX_MISSES) break;
      continue;
    }
    room -= cost;
    chosen = chosen.flatMap((other) => (other === neighbours[0] ? joined : neighbours.includes(other) ? [] : other));
    if (neighbours.length === 0) chosen.push(joined);
  }
  return chosen.map(({ passage }) => passage);
}

/** A region as a passage, with what a reader needs to use it out of its place. */
export function passageOf({ part, start, end }: Region): Excerpt {
  const whole = part.text.slice(start, end);
  const from = start + whole.search(/[^\r\n]|$/);
  const text = part.text.slice(from, end).trimEnd();
  const header = tableHeaderAbove(part, from);
  const [before, after] = [codeAcross(part, from), codeAcross(part, from + text.length)];
  const code = before && after ? "both" : (before && "before") || (after && "after");
  return {
    text,
    ...cite(part, from),
    ...(header && { table_header: header.slice(0, alignToCodePoint(header, MAX_HEADER_CHARS)) }),
    ...(code && { code_continues: code }),
  };
}

function describe(region: Region): Chosen {
  const passage = passageOf(region);
  return { ...region, passage, cost: jsonChars(passage) + ",".length };
}

function withWholeBlocks({ part, start, end }: Region, longest: number): Region {
  const blockAcross = (index: number) => rowAcross(part, index) ?? codeAcross(part, index);
  const [from, to] = [Math.min(start, blockAcross(start)?.start ?? start), Math.max(end, blockAcross(end)?.end ?? end)];
  if (to - from <= longest) return { part, start: from, end: to };
  return to - start <= longest ? { part, start, end: to } : { part, start: end - from <= longest ? from : start, end };
}

/** Whether `later` starts within `earlier`, or goes on from it under the same heading and in the same entry. */
function joins(earlier: Region, later: Region): boolean {
  const { part, start } = later;
  if (earlier.part !== part || start < earlier.start) return false;
  if (start < earlier.end) return true;
  const opens =
    part.headings.starts[headingBefore(part.headings, start)] === start ||
    stretchAt(part.definitions(), start)?.start === start;
  return !opens && start - earlier.end < LEAD_IN && part.text.slice(earlier.end, start).trim() === "";
}

/** The same text again, or lines that another text of the same page has shown, as a summary repeats its page. */
function isShown(text: string, part: Part, chosen: Chosen[]): boolean {
  if (chosen.some(({ passage }) => passage.text === text)) return true;
  const others = chosen.filter((other) => other.part !== part && other.part.url === part.url);
  return repeats(
    text,
    others.map(({ passage }) => passage.text),
  );
}

/** Whether each line of `text` stands in one of the `others`. A summary has `...` between its pieces. */
export function repeats(text: string, others: string[]): boolean {
  const isRepeat = (line: string) => line === "..." || others.some((other) => other.includes(line));
  return others.length > 0 && text.split("\n").every(isRepeat);
}

/** For a budget too small for the best chunk: the chunk from just before the most telling query word that it holds. */
function cutToFit({ part, start, end }: Region, query: string, budget: number): Excerpt {
  const text = part.text.slice(start, end);
  const words = query.split(/[\s,"`]+|(?<=\p{L})[?!.]+(?!\S)/u).filter(Boolean);
  const isPlain = (word: string) => Number(/^\p{L}+$/u.test(word));
  words.sort((a, b) => isPlain(a) - isPlain(b) || b.length - a.length);
  const hit = words.map((word) => text.search(new RegExp(literalPattern(word), "i"))).find((index) => index >= 0) ?? 0;
  const from = alignToCodePoint(part.text, start + Math.max(0, hit - LEAD_IN, text.lastIndexOf("\n", hit) + 1));
  const { length } = fitExcerpt(passageOf({ part, start: from, end }), budget).text;
  // Described again, because the new end may be in code.
  return fitExcerpt(passageOf({ part, start: from, end: Math.min(end, from + length + LEAD_IN) }), budget);
}
