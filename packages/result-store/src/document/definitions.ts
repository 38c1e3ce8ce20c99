import { clipText, largestPassing } from "../text/budget.js";
import { type Headings, headingBefore } from "./headings.js";
import { isListOrTable, looksLikeProse } from "./line-kinds.js";
import { paragraphAfter, paragraphBefore, type Stretch, textOf } from "./paragraphs.js";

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
const MAX_NAME_CHARS = 80;
const MAX_PLAIN_TERM_CHARS = 200;

/** A definition holds those of a lower rank that follow it. */
const RANK = { plain: 0, attribute: 1, flagOrObject: 2 };

/** A line that is no heading, list item, table row or sentence. */
const TERM_LINE =
  /[ \t]{0,8}(?![-*+] |\d[\d.]*[.)]\s|```|\$\$)[-\w`*.$@:<[%][^\n]{0,1200}(?<![.:!?。,{(\\\s]|[^.]\.\))[ \t\r]{0,4}\n/
    .source;
const FIRST_TERM_LINE = new RegExp(`(?:^|\\n\\r?\\n)(?=${TERM_LINE})`, "g");
const NEXT_TERM_LINE = new RegExp(`^(${TERM_LINE})(\\r?\\n)?`);
const MAX_TERM_LINES = 8;

const MARKUP = /[`¶]|\*\*(?=-)|(?<=\w)\*\*|^\*\*/g;
const FLAG = /^--?[\w[<#:?]/;
const SIGNATURE = /^(?:[a-z]+ ){0,2}[\w.$:]+ ?\(/;
/** Quoted or nested arguments, assignments and the like: an example, not a signature. */
const EXAMPLE = /^[^(]*\(\s*(?:["'\d]|\[["']|[\w.]+\()|^[\w.]+ = |^\$[ .]|^import |\);$/;
const SENTENCE_LIKE = /(?:\b\p{Ll}+ ){4}|: | [–—] /u;
/** Labels of boxes that stand within an entry without ending it. */
const ASIDE =
  /^(?:notes?|warning|caution|tip|important|hint|examples?|see also|history|returns?|parameters|or|and)$|^(?:added|new|changed|deprecated|availability|stability|source)\b/i;

/** Manuals seldom make headings of what they define, and a fetched page has lost its definition lists. In page order. */
export function findDefinitions(text: string, headings: Headings): Definition[] {
  const definitions: Definition[] = [];
  const firstLine = new RegExp(FIRST_TERM_LINE);
  let outer: (Definition & { rank: number }) | undefined;
  for (let tried = 0; tried < MAX_CANDIDATES && firstLine.test(text); tried++) {
    const start = firstLine.lastIndex;
    const defined = readTerms(text, start);
    firstLine.lastIndex = Math.max(start + 1, defined.bodyStart - 3);
    if (!isExplained(text, defined) || stretchAt(headings.fences, start)) continue;
    const heading = headingBefore(headings, start);
    const rank = outer && outer.end > start && isMethod(defined, outer) ? RANK.attribute : rankOf(defined);
    if (headings.starts[heading] === start) continue;
    if (rank === RANK.plain && !isOverloaded(defined) && isExample(text, start)) continue;
    const parent = outer && outer.end > start && outer.rank > rank ? outer : undefined;
    for (const open of [definitions.at(-1), outer]) if (open && open !== parent) open.end = Math.min(open.end, start);
    const { terms, hasPermalink, bodyStart } = defined;
    const end = headings.starts[heading + 1] ?? text.length;
    const definition = { start, end, terms, hasPermalink, bodyStart, parent, rank };
    definitions.push(definition);
    if (!parent) outer = definition;
  }
  return definitions;
}

/** The last of these stretches, which are in order, to start at or before `index`, if it reaches that far. */
export function stretchAt<Found extends Stretch>(stretches: Found[], index: number): Found | undefined {
  const last = stretches[largestPassing(stretches.length - 1, (at) => (stretches[at]?.start ?? 0) <= index)];
  return last && index < last.end ? last : undefined;
}

/** A short name that `section` accepts. Undefined for ordinary words, which may be no more than a caption. */
export function nameOf({ terms }: Definition): string | undefined {
  const term = terms.find((line) => line.startsWith("--")) ?? terms[0] ?? "";
  const isTechnical =
    FLAG.test(term) || /^[a-z\d-]+$|\w[_(]|\[?=[<[]|[a-z]\.[A-Za-z<]|^[A-Z]{2,}\b|^\w+ \(\w+/.test(term);
  const name = SIGNATURE.test(term) ? term.slice(0, term.indexOf("(")).trim() : term;
  return isTechnical ? clipText(MAX_NAME_CHARS, name) : undefined;
}

/** `-o, --output <file>` defines `-o` and `--output`; `class a.B(x)` defines `a.B`. */
export function bareNames(term: string): string[] {
  if (!term.startsWith("-")) return [/(?<![\w.$])[\w.$]+(?= ?\(|;?$)/.exec(term.replace(/\(.*/, "("))?.[0] ?? ""];
  const spelt = term.includes("[no-]") ? `${term.replace("[no-]", "")} ${term.replace("[no-]", "no-")}` : term;
  return spelt.match(/(?<![^\s,|])--?[^\s,=<[]+/g) ?? [];
}

/** The full name of an attribute or method, which its page gives without its class. */
export function memberNameOf({ parent, terms, hasPermalink }: Definition): string | undefined {
  if (!parent || !hasPermalink) return undefined;
  const names = [parent.terms, terms].map(([first = ""]) => bareNames(first)[0]);
  return names.every((name) => /^\w/.test(name ?? "")) ? clipText(MAX_NAME_CHARS, names.join(".")) : undefined;
}

/** Takes lines until their explanation starts: in the next paragraph, or on the very next line. */
function readTerms(text: string, start: number): Terms {
  const read: Terms = { terms: [], hasPermalink: false, bodyStart: start };
  while (read.terms.length < MAX_TERM_LINES) {
    const [taken = "", written = "", blank] = NEXT_TERM_LINE.exec(text.slice(read.bodyStart)) ?? [];
    const line = written.trim().replace(MARKUP, "");
    if (!isTerm(line, written, blank !== undefined)) break;
    read.terms.push(line);
    read.hasPermalink ||= written.includes("¶");
    read.bodyStart += taken.length;
  }
  return read;
}

function isExplained(text: string, defined: Terms): boolean {
  const { terms, bodyStart } = defined;
  const body = terms.length > 0 ? text.slice(bodyStart, paragraphAfter(text, bodyStart)?.end ?? bodyStart) : "";
  return body !== "" && (rankOf(defined) > RANK.plain || (!isListOrTable(body) && looksLikeProse(body)));
}

function isTerm(line: string, written: string, standsAlone: boolean): boolean {
  if (line === "" || ASIDE.test(line)) return false;
  if (written.trimEnd().endsWith("¶")) return true;
  const words = line.split(/\s+/).length;
  if (FLAG.test(line)) return words <= 8 && !/\S {2,}\S/.test(line);
  if (/^\s/.test(written) || EXAMPLE.test(line)) return false;
  if (SIGNATURE.test(line) && /\)(?: *(?:→|->|:).*)?$/.test(line)) return standsAlone || !looksLikeProse(line);
  return words <= 3 || (standsAlone && line.length <= MAX_PLAIN_TERM_CHARS && !SENTENCE_LIKE.test(line));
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
  const before = textOf(text, paragraphBefore(text, start));
  const line = text.slice(start, start + MAX_NAME_CHARS).split("\n", 1)[0] ?? "";
  const isName = /^[`*]*[\w.-]+[`*]*(?: \([\w ]+\))?\s*$/.test(line);
  return !isName && (/[:：]$/.test(before) || /^\p{Ll}/u.test(textOf(text, paragraphAfter(text, start + line.length))));
}
