import type { Headings } from "./headings.js";
import { isListOrTable, looksLikeProse } from "./line-kinds.js";
import { textUpToBlankLine } from "./paragraphs.js";
import type { Stretch } from "./stretch.js";

/** An entry of a manual: a flag, a signature or a setting on lines of its own, and the text below that explains it. */
export type Definition = Stretch & {
  /** Each line that names what is defined, without markup. */
  terms: string[];
  /** Whether the site has marked it as an entry, with the permalink sign `¶`. */
  hasPermalink: boolean;
  /** Where the defined terms end and their explanation starts. */
  bodyStart: number;
  /** The definition that this one lies in, as an attribute lies in its class, or a value in its flag. */
  parent?: Definition;
};

type Terms = Pick<Definition, "terms" | "hasPermalink" | "bodyStart">;

/** Bounds time and memory on a page of nothing but short lines. */
const MAX_CANDIDATES = 100_000;
const MAX_PLAIN_TERM_CHARS = 200;

/** A definition holds those of a lower rank that follow it. */
const RANK = { plain: 0, attribute: 1, flagOrObject: 2 };

/** A term's line opens as no heading, list item or table row does, and ends as no sentence does. */
const TERM_OPENING = /[ \t]{0,8}(?![-*+] |\d[\d.]*[.)]\s|```|\$\$)[-\w`*.$@:<[%]/.source;
const TERM_LINE = `${TERM_OPENING}${/(?=([^\n]{0,1200}\n))\1(?<=[^.:!?。,{(\\\s][ \t\r]{0,4}\n)(?<![^.]\.\)\s{1,5})/.source}`;
const FIRST_TERM_LINE = new RegExp(`(?:^|\\n\\r?\\n)(?=${TERM_LINE})`, "g");
const NEXT_TERM_LINE = new RegExp(TERM_LINE, "y");
const MAX_TERM_LINES = 8;

const MARKUP = /[`¶]|\*\*(?=-)|(?<=\w)\*\*|^\*\*/g;
export const FLAG = /^--?[\w[<#:?]/;
export const SIGNATURE = /^(?:[a-z]+ ){0,2}[\w.$:]+ ?\(/;
/** Quoted or nested arguments, assignments and the like: an example, not a signature. */
const EXAMPLE = /^[^(]*\(\s*(?:["'\d]|\[["']|[\w.]+\()|^[\w.]+ = |^\$[ .]|^import |\);$/;
const OVER_THREE_WORDS = /^\S*(?:\s+\S+){3}/;
const OVER_EIGHT_WORDS = /^\S*(?:\s+\S+){8}/;
const SENTENCE_LIKE = /(?:\b\p{Ll}+ ){4}|: | [–—] /u;
/** Labels of boxes that stand within an entry without ending it. */
const ASIDE =
  /^(?:notes?|warning|caution|tip|important|hint|examples?|see also|history|returns?|parameters|or|and)$|^(?:added|new|changed|deprecated|availability|stability|source)\b/i;

/** Manuals seldom make headings of what they define, and a fetched page has lost its definition lists. In page order. */
export function findDefinitions(text: string, { starts, fences }: Headings): Definition[] {
  const definitions: Definition[] = [];
  const firstLine = new RegExp(FIRST_TERM_LINE);
  let outer: (Definition & { rank: number }) | undefined;
  let [nextHeading, nextFence] = [0, 0];
  for (let tried = 0; tried < MAX_CANDIDATES && firstLine.test(text); tried++) {
    const start = firstLine.lastIndex;
    const defined = readTerms(text, start);
    firstLine.lastIndex = Math.max(start + 1, defined.bodyStart - 3);
    while ((starts[nextHeading] ?? text.length) < start) nextHeading++;
    while ((fences[nextFence]?.end ?? text.length) <= start) nextFence++;
    const isTaken = starts[nextHeading] === start || (fences[nextFence]?.start ?? text.length) <= start;
    if (isTaken || defined.terms.length === 0) continue;
    const rank = outer && outer.end > start && isMethod(defined, outer) ? RANK.attribute : rankOf(defined);
    const body = textUpToBlankLine(text, defined.bodyStart);
    if (body === "" || (rank === RANK.plain && (isListOrTable(body) || !looksLikeProse(body)))) continue;
    if (rank === RANK.plain && isExample(text, start) && !isOverloaded(defined)) continue;
    const parent = outer && outer.end > start && outer.rank > rank ? outer : undefined;
    for (const open of [definitions.at(-1), outer]) if (open && open !== parent) open.end = Math.min(open.end, start);
    const { terms, hasPermalink, bodyStart } = defined;
    const end = starts[nextHeading] ?? text.length;
    const definition = { start, end, terms, hasPermalink, bodyStart, parent, rank };
    definitions.push(definition);
    if (!parent) outer = definition;
  }
  return definitions;
}

/** Takes lines until their explanation starts: in the next paragraph, or on the very next line. */
function readTerms(text: string, start: number): Terms {
  const read: Terms = { terms: [], hasPermalink: false, bodyStart: start };
  while (read.terms.length < MAX_TERM_LINES) {
    NEXT_TERM_LINE.lastIndex = read.bodyStart;
    if (!NEXT_TERM_LINE.test(text)) break;
    const lineEnd = NEXT_TERM_LINE.lastIndex;
    const written = text.slice(read.bodyStart, lineEnd);
    const blank = text.startsWith("\n", lineEnd) ? 1 : text.startsWith("\r\n", lineEnd) ? 2 : 0;
    const line = written.trim().replace(MARKUP, "");
    if (!isTerm(line, written, blank > 0)) break;
    read.terms.push(line);
    read.hasPermalink ||= written.includes("¶");
    read.bodyStart = lineEnd + blank;
  }
  return read;
}

function isTerm(line: string, written: string, standsAlone: boolean): boolean {
  if (line === "" || ASIDE.test(line)) return false;
  if (written.trimEnd().endsWith("¶")) return true;
  if (FLAG.test(line)) return !OVER_EIGHT_WORDS.test(line) && !/\S {2,}\S/.test(line);
  if (/^\s/.test(written) || EXAMPLE.test(line)) return false;
  if (SIGNATURE.test(line) && /\)(?: *(?:→|->|:).*)?$/.test(line)) return standsAlone || !looksLikeProse(line);
  return (
    !OVER_THREE_WORDS.test(line) || (standsAlone && line.length <= MAX_PLAIN_TERM_CHARS && !SENTENCE_LIKE.test(line))
  );
}

function rankOf({ terms: [first = ""], hasPermalink }: Terms): number {
  if (hasPermalink) return /[.( ]/.test(first) ? RANK.flagOrObject : RANK.attribute;
  return FLAG.test(first) ? RANK.flagOrObject : RANK.plain;
}

/** Where a page gives classes their module's name, a signature without one belongs to the class above it. */
function isMethod({ terms: [first = ""], hasPermalink }: Terms, { terms: [outer = ""] }: Terms): boolean {
  return hasPermalink && /^(?:[a-z]+ )?\w+\(/.test(first) && /^(?:class|exception) \w+\./.test(outer);
}

/** Several signatures of one function. */
function isOverloaded({ terms }: Terms): boolean {
  return terms.length > 1 && new Set(terms.map((term) => term.split("(", 1)[0])).size === 1;
}

/** What a colon announces, or what goes on from other code, is an example. */
function isExample(text: string, start: number): boolean {
  const opening = text.slice(start, start + MAX_PLAIN_TERM_CHARS);
  if (/^[`*]*[\w.-]+[`*]*(?: \([\w ]+\))?[ \t\r]*\n/.test(opening)) return false;
  const isAnnounced = /[:：]$/.test(text.slice(Math.max(0, start - MAX_PLAIN_TERM_CHARS), start).trimEnd());
  const nextParagraph = /^[^\n]*\n(?:[ \t\r]*\n)+/.exec(opening)?.[0].length ?? 0;
  return isAnnounced || /^\p{Ll}/u.test(opening.slice(nextParagraph));
}
