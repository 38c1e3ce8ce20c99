import type { Part } from "./document.js";
import { headingBefore } from "./headings.js";
import { endsSentence, isListOrTable, looksLikeCode, looksLikeProse } from "./line-kinds.js";
import { paragraphAfter, paragraphBefore } from "./paragraphs.js";
import { type Stretch, stretchAt, textOf } from "./stretch.js";

/** A paragraph that is no prose and may be code. Output, settings and unusual languages show no sure sign of it. */
type Suspect = Stretch & { isSure: boolean };

/** Unfenced code is followed this far each way, which is beyond what one passage takes. */
const CODE_REACH = 4000;
const MAX_PARAGRAPHS = 60;
/** A comment, a keyword in capitals, or columns lined up with blanks. */
const CODE_SIGN = /^#(?!##+ )|^[A-Z]{4,} |[^\s.*+-](?: {2,}|\t)\S/;
/** No sentence or list item ends so, whatever it starts with. */
const STATEMENT_END = /(?:\);|[{\\]|^\W*})[ \t\r]*$/m;

/** Code may be made of plain words, but prose does not indent only its later lines. */
const NESTED_LINES = /^\S.*\r?\n(?:.*\r?\n)*?[ \t]+\S/;

/** The block of code that a cut at `index` would divide. Without fences, that is a run of suspects with a sure one. */
export function codeAcross(part: Part, index: number): Stretch | undefined {
  const { text } = part;
  const fence = stretchAt(part.headings.fences, index);
  if (fence) return index > fence.start ? fence : undefined;
  const [first, last] = [paragraphBefore(text, index), paragraphAfter(text, index)].map((at) => asSuspect(part, at));
  if (!first || !last) return undefined;
  const follow = (from: Suspect, next: (known: Stretch) => Stretch | undefined) => {
    const run = [from];
    for (let known: Suspect | undefined = from; known && run.length < MAX_PARAGRAPHS; ) {
      known = Math.abs(known.start - index) < CODE_REACH ? asSuspect(part, next(known)) : undefined;
      if (known) run.push(known);
    }
    return run;
  };
  const above = follow(first, ({ start }) => paragraphBefore(text, start));
  const below = follow(last, ({ end }) => paragraphAfter(text, end));
  if (![...above, ...below].some(({ isSure }) => isSure)) return undefined;
  return { start: (above.at(-1) ?? first).start, end: (below.at(-1) ?? last).end };
}

function asSuspect(part: Part, paragraph: Stretch | undefined): Suspect | undefined {
  if (!paragraph) return undefined;
  const { start } = paragraph;
  const { headings, text } = part;
  if (headings.starts[headingBefore(headings, start)] === start || stretchAt(headings.fences, start)) return undefined;
  const written = textOf(text, paragraph);
  const lines = written.split("\n");
  const continuesLine = text
    .slice(Math.max(0, start - 8), start)
    .trimEnd()
    .endsWith(" \\");
  if (continuesLine) return { ...paragraph, isSure: true };
  if (start < (stretchAt(part.definitions(), start)?.bodyStart ?? 0)) return undefined;
  if (looksLikeProse(written) && (endsSentence(written) || !NESTED_LINES.test(written))) return undefined;
  if (isListOrTable(written) && !STATEMENT_END.test(written)) return undefined;
  const codeLines = lines.filter((line) => looksLikeCode(line) || CODE_SIGN.test(line)).length;
  return { ...paragraph, isSure: codeLines * 2 >= lines.length };
}
