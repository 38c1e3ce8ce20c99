import { type Document, type Part, placeOf } from "../document/document.js";
import { headingSource } from "../document/heading-label.js";
import { failure, type StoreOutcome } from "../outcome.js";
import { fitText } from "../text/budget.js";
import { advanceCodePoints, countCodePoints } from "../text/code-points.js";
import type { TextPage } from "../text/page.js";
import { fitExcerpt } from "./excerpt.js";

export type SectionRequest = { heading: string; offset: number; limit: number };
export type SectionPage = TextPage & { heading: string; url?: string };

type Section = { part: Part; start: number; end: number };

/**
 * Reads one heading's text, subsections included, as plain text within `budget` code points of JSON.
 * Of several headings with one name, the first whose section does not end before `offset` is meant.
 */
export function readSection(
  document: Document,
  { heading, offset, limit }: SectionRequest,
  budget: number,
): StoreOutcome<{ page: SectionPage }> {
  const section = locate(document, heading, offset);
  if (!section) {
    const where = offset > 0 ? ` at or after offset ${offset}` : "";
    return failure("INVALID_READ", `No heading matches that section${where}. Use one from the outline, or use query.`);
  }
  const { part, start, end } = section;
  const from = Math.max(start, part.indexAt(offset));
  const { heading: label, url } = fitExcerpt({ text: "", ...placeOf(part, start) }, Math.floor(budget / 2));
  const wanted = part.text.slice(from, Math.min(end, advanceCodePoints(part.text, from, limit)));
  const page = fitText(budget, wanted, (text): SectionPage => {
    const eof = from + text.length === end;
    return {
      heading: label,
      ...(url !== undefined && { url }),
      text,
      offset: part.offsetAt(from),
      returned_chars: countCodePoints(text),
      total_chars: document.totalChars,
      next_offset: eof ? null : part.offsetAt(from + text.length),
      eof,
    };
  });
  return { ok: true, page };
}

/** Keeps what survives the step from a heading's Markdown to its label. */
function comparable(heading: string): string {
  return heading
    .replace(/\]\([^()]*\)|&amp;|[\\`*[\]&]/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
}

/** 0 for no match; then anywhere, as whole words, as the first words, and as the whole heading. */
function closeness(candidate: string, wanted: string): number {
  const at = candidate.indexOf(wanted);
  if (at < 0) return 0;
  if (candidate === wanted) return 4;
  const neighbours = candidate.charAt(at - 1) + candidate.charAt(at + wanted.length);
  if (/[\p{L}\p{N}_]/u.test(neighbours)) return 1;
  return at === 0 ? 3 : 2;
}

function locate({ parts }: Document, heading: string, offset: number): Section | undefined {
  const wanted = comparable(headingSource(heading.trim(), 0));
  let best: (Section & { closeness: number }) | undefined;
  for (const part of wanted === "" ? [] : parts) {
    const { starts, levels } = part.headings;
    const from = part.indexAt(offset);
    for (const [number, start] of starts.entries()) {
      const close = closeness(comparable(headingSource(part.text, start)), wanted);
      // An offset taken from the outline names its heading exactly, even inside a section of the same name.
      const isNamed = close > 0 && offset > 0 && start === from && close >= (best?.closeness ?? 0);
      // A page's text comes after its summary, which repeats some headings with little below them.
      const isFuller = offset === 0 && close === best?.closeness && part !== best.part && part.url === best.part.url;
      if (close <= (best?.closeness ?? 0) && !isFuller && !(isNamed && part.offsetAt(start) === offset)) continue;
      let next = number + 1;
      while ((levels[next] ?? 0) > (levels[number] ?? 0)) next++;
      const end = starts[next] ?? part.text.length;
      if (end > from) best = { part, start, end, closeness: close };
    }
  }
  return best;
}
