import { nameOf, termsOf } from "../document/definitions.js";
import type { Part, Region } from "../document/document.js";
import { headingSource } from "../document/heading-label.js";

/** A heading's text with its subsections, or a definition. */
export type NamedRegion = Region & { names: string[]; isDefinition: boolean };

/** All that can be opened by name: headings first, then definitions, each in page order. */
export function* namedRegions(part: Part): Generator<NamedRegion> {
  const { text, headings } = part;
  const { starts, levels } = headings;
  for (const [number, start] of starts.entries()) {
    let next = number + 1;
    while ((levels[next] ?? 0) > (levels[number] ?? 0)) next++;
    yield { part, start, end: starts[next] ?? text.length, names: [headingSource(text, start)], isDefinition: false };
  }
  for (const definition of part.definitions()) {
    const { start, end } = definition;
    const terms = termsOf(text, definition);
    const names = [...terms, ...terms.flatMap(bareNames), nameOf(text, definition) ?? ""];
    yield { part, start, end, names, isDefinition: true };
  }
}

/** `-o, --output <file>` defines `-o` and `--output`; `class a.B(x)` defines `a.B`. */
function bareNames(term: string): string[] {
  if (!term.startsWith("-")) return [/[\w.$]+(?= ?\(|;?$)/.exec(term.replace(/\(.*/, "("))?.[0] ?? ""];
  const spelt = term.includes("[no-]") ? `${term.replace("[no-]", "")} ${term.replace("[no-]", "no-")}` : term;
  return spelt.match(/(?<![^\s,|])--?[^\s,=<[]+/g) ?? [];
}
