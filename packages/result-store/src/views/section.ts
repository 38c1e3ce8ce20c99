import { failure } from "@understudy/base";
import { nameOf } from "../document/definition-names.js";
import { cite, type Document, type Part, type Region } from "../document/document.js";
import { headingSource } from "../document/heading-label.js";
import { stretchAt } from "../document/stretch.js";
import type { StoreOutcome } from "../outcome.js";
import { fitText } from "../text/budget.js";
import { advanceCodePoints, countCodePoints } from "../text/code-points.js";
import type { TextPage } from "../text/page.js";
import { fitExcerpt } from "./excerpt.js";
import { namedRegions } from "./names.js";

export type SectionRequest = { heading: string; offset: number; limit: number };
export type SectionPage = TextPage & { heading: string; url?: string };

/**
 * Reads one heading's text, subsections included, or one definition, as plain text within `budget` code points of
 * JSON. Of several with one name, the first that does not end before `offset` is meant.
 */
export function readSection(
  document: Document,
  request: SectionRequest,
  budget: number,
): StoreOutcome<{ page: SectionPage }> {
  const { heading, offset } = request;
  const region = findSection(document.parts, heading, offset);
  if (region) return { ok: true, page: readRegion(document, region, request, budget) };
  const where = offset > 0 ? ` at or after offset ${offset}` : "";
  const advice = "Use one from the outline, or use query.";
  return failure("INVALID_READ", `No heading or entry matches that section${where}. ${advice}`);
}

export function readRegion(
  document: Document,
  { part, start, end }: Region,
  { offset, limit }: Omit<SectionRequest, "heading">,
  budget: number,
): SectionPage {
  const from = Math.max(start, part.indexAt(offset));
  const { heading, url } = cite(part, start);
  const definition = stretchAt(part.definitions(), start);
  const entry = definition?.start === start ? nameOf(definition) : undefined;
  const label = fitExcerpt({ text: "", heading: entry ?? heading, offset, url }, Math.floor(budget / 2));
  const wanted = part.text.slice(from, Math.min(end, advanceCodePoints(part.text, from, limit)));
  return fitText(budget, wanted, (text): SectionPage => {
    const eof = from + text.length === end;
    return {
      heading: label.heading,
      ...(label.url !== undefined && { url }),
      text,
      offset: part.offsetAt(from),
      returned_chars: countCodePoints(text),
      total_chars: document.totalChars,
      next_offset: eof ? null : part.offsetAt(from + text.length),
      eof,
    };
  });
}

/** Keeps what survives the step from a heading's Markdown to its label, and to a keyboard. */
function comparable(heading: string): string {
  const plain = heading
    .normalize("NFC")
    .replace(/\]\([^()]*\)|&amp;|[\\`*[\]&'‘’"“”]|\(\)$|;$/g, "")
    .replace(/\s+/g, " ")
    .trim();
  // Case tells one-letter flags apart.
  return /^-\w$/.test(plain) ? plain : plain.toLowerCase();
}

/** 0 for no match; then anywhere, as whole words, as the first words, and as the whole name. */
function closeness(candidate: string, wanted: string): number {
  const at = candidate.indexOf(wanted);
  if (at < 0) return 0;
  if (candidate === wanted) return 4;
  const neighbours = candidate.charAt(at - 1) + candidate.charAt(at + wanted.length);
  if (/[\p{L}\p{N}_]/u.test(neighbours) || (wanted.startsWith("-") && neighbours.includes("-"))) return 1;
  return at === 0 ? 3 : 2;
}

/** As `wait` and `subprocess.Popen.wait` differ from `Popen.wait`. */
function differsByScope(name: string, wanted: string): boolean {
  return name.endsWith(`.${wanted}`) || (name.includes(".") && wanted.endsWith(`.${name}`));
}

export function findSection(parts: Part[], heading: string, offset: number): Region | undefined {
  const wanted = comparable(headingSource(heading.trim(), 0));
  let best: (Region & { closeness: number }) | undefined;
  for (const part of wanted === "" ? [] : parts) {
    const from = part.indexAt(offset);
    for (const { start, end, names, isDefinition } of namedRegions(part)) {
      const known = names.map(comparable);
      const closest = Math.max(...known.map((name) => closeness(name, wanted)));
      // A term is found by its name alone: a part of a flag is another flag, and a parameter is not its function.
      const byTerm = closest === 4 ? 4 : known.some((name) => differsByScope(name, wanted)) ? 2 : 0;
      const close = isDefinition ? byTerm : closest;
      // An offset taken from the outline names its heading exactly, even inside a section of the same name.
      const isNamed = close > 0 && offset > 0 && start === from && close >= (best?.closeness ?? 0);
      // A page's text comes after its summary, which repeats some headings with little below them.
      const isFuller = offset === 0 && close === best?.closeness && part !== best.part && part.url === best.part.url;
      if (close <= (best?.closeness ?? 0) && !isFuller && !(isNamed && part.offsetAt(start) === offset)) continue;
      if (end > from) best = { part, start, end, closeness: close };
    }
  }
  return best;
}
