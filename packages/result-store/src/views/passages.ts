import { type Part, placeOf } from "../document/document.js";
import { headingBefore } from "../document/headings.js";
import type { Chunk } from "../ranking/chunks.js";
import { jsonChars } from "../text/budget.js";
import { alignToCodePoint } from "../text/code-points.js";
import { literalPattern } from "../text/literal.js";
import { type Excerpt, fitExcerpt } from "./excerpt.js";

type Span = { part: Part; start: number; end: number };
type Chosen = Span & { passage: Excerpt; cost: number };

/** After this many chunks that did not fit, the room left is not worth filling with weaker ones. */
const MAX_MISSES = 6;
const LEAD_IN = 30;

/** Takes chunks, best first, while the list fits `budget` code points of JSON. Neighbours join into one passage. */
export function choosePassages(ranked: Chunk[], query: string, budget: number): Excerpt[] {
  let chosen: Chosen[] = [];
  let room = budget - "[".length;
  let misses = 0;
  for (const chunk of ranked) {
    const { part, start, end } = chunk;
    const text = part.text.slice(start, end).trim();
    if (text === "" || isShown(text, part, chosen)) continue;
    const before = opensSection(chunk) ? undefined : chosen.find((other) => other.part === part && other.end === start);
    const after = chosen.find((other) => other.part === part && other.start === end && !opensSection(other));
    const joined = describe({ part, start: before?.start ?? start, end: after?.end ?? end });
    const cost = joined.cost - (before?.cost ?? 0) - (after?.cost ?? 0);
    if (cost > room) {
      if (chosen.length === 0) return [fitExcerpt(describe(fromFirstHit(chunk, query)).passage, room - 1)];
      if (++misses === MAX_MISSES) break;
      continue;
    }
    room -= cost;
    const replaced = chosen.find((other) => other === before || other === after);
    chosen = chosen.flatMap((other) =>
      other === replaced ? joined : other === before || other === after ? [] : other,
    );
    if (!replaced) chosen.push(joined);
  }
  return chosen.map(({ passage }) => passage);
}

/** The same text again, or lines that another text of the same page has shown, as a summary repeats its page. */
function isShown(text: string, part: Part, chosen: Chosen[]): boolean {
  if (chosen.some(({ passage }) => passage.text === text)) return true;
  const others = chosen.filter((other) => other.part !== part && other.part.url === part.url);
  const isRepeat = (line: string) => line === "..." || others.some(({ passage }) => passage.text.includes(line));
  return others.length > 0 && text.split("\n").every(isRepeat);
}

function opensSection({ part, start }: Span): boolean {
  return part.headings.starts[headingBefore(part.headings, start)] === start;
}

function describe(span: Span): Chosen {
  const whole = span.part.text.slice(span.start, span.end);
  const skipped = whole.search(/[^\r\n]|$/);
  const passage = { text: whole.slice(skipped).trimEnd(), ...placeOf(span.part, span.start + skipped) };
  return { ...span, passage, cost: jsonChars(passage) + ",".length };
}

/** For a budget too small for the best chunk: the chunk from just before the longest query word that it holds. */
function fromFirstHit({ part, start, end }: Span, query: string): Span {
  const text = part.text.slice(start, end);
  const words = query.split(/[\s?!,"]+/).sort((a, b) => b.length - a.length);
  const hit = words.map((word) => text.search(new RegExp(literalPattern(word), "i"))).find((index) => index >= 0) ?? 0;
  return { part, start: alignToCodePoint(part.text, start + Math.max(0, hit - LEAD_IN)), end };
}
