export interface Span {
  start: number;
  end: number;
}

export interface Matches {
  spans: Span[];
  /** The differences that the replacement must adapt to. */
  overlooked: "nothing" | "line ends" | "whitespace";
}

export const toLf = (text: string): string => text.replaceAll("\r\n", "\n");

export const squeeze = (line: string): string => line.trim().replace(/\s+/g, " ");

/**
 * Looks for `wanted` as it is, then whatever the line ends, then as whole lines whatever the whitespace.
 * Unless `all` are wanted, more than one span means that the text is ambiguous, and spans may overlap.
 */
export function findMatches(text: string, wanted: string, all: boolean): Matches {
  const exact = occurrences(text, wanted, all);
  // Read hides carriage returns, so one in `wanted` is there on purpose.
  if (exact.length > 0 && wanted.includes("\r")) return { spans: exact, overlooked: "nothing" };
  if (exact.length === 1 && !all) return { spans: exact.map((span) => withCr(text, span)), overlooked: "line ends" };
  const anyEnds = inOriginal(text, occurrences(toLf(text), toLf(wanted), all));
  if (anyEnds.length > 0) return { spans: anyEnds, overlooked: "line ends" };
  return { spans: squeezedLines(text, toLf(wanted)), overlooked: "whitespace" };
}

/** Enough to say where an ambiguous text is, without comparing a long one at every position. */
export const MAX_CANDIDATES = 20;

function occurrences(text: string, wanted: string, all: boolean): Span[] {
  const spans: Span[] = [];
  for (let start = text.indexOf(wanted); start >= 0; start = text.indexOf(wanted, start + (all ? wanted.length : 1))) {
    if (spans.push({ start, end: start + wanted.length }) === MAX_CANDIDATES && !all) break;
  }
  return spans;
}

const withCr = (text: string, span: Span): Span =>
  text[span.start] === "\n" && text[span.start - 1] === "\r" ? { ...span, start: span.start - 1 } : span;

/** Carries spans of `toLf(text)` over to `text`. */
function inOriginal(text: string, spans: Span[]): Span[] {
  const walker = () => {
    let dropped = 0;
    let next = text.indexOf("\r\n");
    return (offset: number) => {
      for (; next >= 0 && next < offset + dropped; dropped++) next = text.indexOf("\r\n", next + 2);
      return offset + dropped;
    };
  };
  const [startOf, endOf] = [walker(), walker()];
  return spans.map(({ start, end }) => ({ start: startOf(start), end: endOf(end) }));
}

function squeezedLines(text: string, wanted: string): Span[] {
  if (wanted.trim() === "") return [];
  const takesLineEnd = wanted.endsWith("\n");
  const needle = (takesLineEnd ? wanted.slice(0, -1) : wanted).split("\n").map(squeeze);
  const lines = text.split("\n");
  const squeezed = lines.map(squeeze);
  const found = occurrences(`\n${squeezed.join("\n")}\n`, `\n${needle.join("\n")}\n`, false);
  let [index, start, squeezedStart] = [0, 0, 0];
  return found.map((match) => {
    for (; squeezedStart < match.start; index++) {
      start += (lines[index]?.length ?? 0) + 1;
      squeezedStart += (squeezed[index]?.length ?? 0) + 1;
    }
    const block = lines.slice(index, index + needle.length).join("\n");
    const length = takesLineEnd ? block.length + 1 : block.replace(/\r$/, "").length;
    return { start, end: Math.min(text.length, start + length) };
  });
}
