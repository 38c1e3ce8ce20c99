import { type Code, lineAt, matchesOf, placeOf, withoutLayout } from "../code/code.js";
import { type Edit, pathsOf } from "../files/edits.js";
import { type Finding, type FindingCode, warning } from "../finding.js";
import { without } from "../multiset.js";
import { listed } from "../wording.js";

const MAX_PLACES = 20;
const MAX_CONTEXT_CHARS = 200;

/** Something found in the source. `place` starts with `path:line`, where there is a line. */
export interface Hit {
  path: string;
  place: string;
}

export const placesOf = (hits: readonly Hit[]) => listed([...new Set(hits.map(({ place }) => place))]);

export const warnOf = (code: FindingCode, message: string, hits: readonly Hit[], advice: string): Finding[] =>
  hits.length > 0 ? [warning(code, `${message}: ${placesOf(hits)}.`, { paths: pathsOf(hits), advice })] : [];

/** A minified file is one line, so only so much of it is taken. */
function lineAround(text: string, offset: number): string {
  const start = Math.max(0, offset - MAX_CONTEXT_CHARS);
  return lineAt(text.slice(start, offset + MAX_CONTEXT_CHARS), offset - start);
}

/** The matches that the edits brought. One that only moved, even to another file, is not new. */
export function newMatches(edits: readonly Edit[], pattern: RegExp | undefined, form: "live" | "text"): Hit[] {
  const find = (code: Code) =>
    matchesOf(code[form], pattern)
      // Code that a string only quotes does nothing.
      .filter(
        ({ index, 0: text }) =>
          form === "text" || code.bare[index + text.search(/\S/)] !== " " || /^[A-Z_]{4}/.test(text),
      )
      .map((match) => ({ code, match, line: withoutLayout(lineAround(code[form], match.index)) }));
  const current = edits.flatMap(({ after }) => find(after));
  if (current.length === 0) return [];
  const old = edits.flatMap(({ before }) => find(before));
  // By the whole line first, so that the place is right; then by the match, so that a reworded line is not new.
  const byLine = ({ line }: { line: string }) => line;
  const fresh = without(without(current, old, byLine), without(old, current, byLine), ({ match }) =>
    withoutLayout(match[0]),
  );
  return fresh
    .slice(0, MAX_PLACES)
    .map(({ code, match }) => ({ path: code.path, place: placeOf(code, match.index + match[0].search(/\S/)) }));
}
