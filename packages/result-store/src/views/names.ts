import { bareNames, memberNameOf, nameOf } from "../document/definition-names.js";
import type { Part, Region } from "../document/document.js";
import { headingSource } from "../document/heading-label.js";

/** A heading's text with its subsections, or a definition, which may be a row of a table. */
export type NamedRegion = Region & { names: string[]; isDefinition: boolean };

/** A table row whose first cell opens with a flag, a function or another identifier. */
const DEFINING_ROW = /^\| {0,4}[`*]{0,3}(--?\w[\w-]{0,80}|[\w.$]{1,80}(?= ?\()|[a-z]{1,40}[_.][\w.]{1,80}).*\n?/gim;

/** All that can be opened by name: headings first, then definitions, then rows, each in page order. */
export function* namedRegions(part: Part): Generator<NamedRegion> {
  const { text, headings } = part;
  const { starts, levels } = headings;
  for (const [number, start] of starts.entries()) {
    let next = number + 1;
    while ((levels[next] ?? 0) > (levels[number] ?? 0)) next++;
    yield { part, start, end: starts[next] ?? text.length, names: [headingSource(text, start)], isDefinition: false };
  }
  for (const definition of part.definitions()) {
    const { start, end, terms } = definition;
    const names = [...terms, ...terms.flatMap(bareNames), nameOf(definition), memberNameOf(definition)];
    yield { part, start, end, names: [...new Set(names)].filter((name) => name !== undefined), isDefinition: true };
  }
  for (const { 0: row, 1: name = "", index } of text.matchAll(DEFINING_ROW)) {
    yield { part, start: index, end: index + row.length, names: [name], isDefinition: true };
  }
}
