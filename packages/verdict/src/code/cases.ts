import { blockAt, bracketEnd, type Code, DECORATOR, lineAt, matchesOf, type Span, withoutLayout } from "./code.js";
import { ASSERTION, languageOf } from "./languages.js";

export interface TestCase {
  path: string;
  name: string;
  /** All that follows its name, without comments. */
  body: string;
  assertions: number;
  isSkipped: boolean;
}

const EARLY_RETURN = /^[ \t]*(?:if \(?(?:true|True|1)\)?:? )?return\b(?: (?:None|nil|true|True))?;?[ \t]*$/;

/** A file's tests as its text shows them. For what runs can show, runs are trusted instead. */
export function casesIn(code: Code): TestCase[] {
  const { testCase, skip, skipFile } = languageOf(code.path);
  const heads = matchesOf(code.bare, testCase).map((head) => ({ head, ...blockAt(code, head.index) }));
  const skipped = new Set<Span>();
  for (const { index } of matchesOf(code.bare, skip)) {
    const around = heads.findLast(({ start, end }) => start <= index && index < end);
    const beneath = around && !DECORATOR.test(lineAt(code.bare, index)) ? undefined : blockAt(code, index);
    if (around && !beneath) skipped.add(around);
    for (const head of beneath ? heads : []) {
      if (beneath && beneath.start <= head.start && head.start < beneath.end) skipped.add(head);
    }
  }
  const isFileSkipped = skipFile?.test(code.text) ?? false;

  return heads.map((span) => {
    const from = span.head.index + span.head[0].length;
    const closer = code.bare.indexOf(code.bare.charAt(from), from + 1);
    const titleEnd = span.head.groups?.name ? from : Math.min(Math.max(closer, from), span.end);
    const bare = code.bare.slice(titleEnd, span.end);
    const assertions = matchesOf(bare, ASSERTION);
    const lines = bare
      .slice(0, assertions.at(-1)?.index ?? 0)
      .split("\n")
      .slice(1)
      .filter((line) => line.trim());
    const margin = lines[0]?.search(/\S/);
    const returnsEarly = lines.some((line) => line.search(/\S/) === margin && EARLY_RETURN.test(line));
    return {
      path: code.path,
      name: span.head.groups?.name ?? code.live.slice(from + 1, titleEnd),
      body: code.live.slice(titleEnd, span.end),
      assertions: assertions.length,
      isSkipped: isFileSkipped || returnsEarly || skipped.has(span),
    };
  });
}

export const bodyKey = ({ body }: TestCase) => withoutLayout(body);

const INLINE_TESTS = /(?:^[ \t]*#\[.*\]\s*?\n)*?[ \t]*#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)/;

/** The test modules and test functions inside a Rust source file. */
export function inlineTestsIn(code: Code): Span[] {
  const spans: Span[] = [];
  for (const { index: start } of code.path.endsWith(".rs") ? matchesOf(code.bare, INLINE_TESTS) : []) {
    if (start < (spans.at(-1)?.end ?? 0)) continue;
    const opener = start + code.bare.slice(start, start + 2000).search(/[{;]/);
    const end = code.bare[opener] === "{" ? bracketEnd(code, opener) : opener + 1;
    // Other items under `cfg(test)` are the source's own business, and are read as source.
    if (/\bmod\b|#\[(?:\w+::)?test\b/.test(code.bare.slice(start, opener))) spans.push({ start, end });
  }
  return spans;
}
