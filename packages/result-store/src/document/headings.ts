import { largestPassing } from "../text/budget.js";
import { looksLikeCode } from "./line-kinds.js";
import type { Stretch } from "./stretch.js";

export type Headings = {
  /** Parallel arrays, in page order, so that a page of nothing but headings stays small. */
  starts: number[];
  levels: number[];
  /** The fenced code that was passed over. */
  fences: Stretch[];
};

const MAX_HEADING_LINE = 400;
const MARKED_LINE = /(#{1,6})[ \t]+\S| {0,3}(`{3,}|~{3,})|(={3,}|-{3,})[ \t]*(?=\r?\n|$)/y;
/** Passes over nearly all lines, far faster than `MARKED_LINE` would. */
const BREAK_BEFORE_MARK = /\n(?=[#=-]| {0,3}[`~])/g;
/** Some manuals title their boxes with a heading, though the section goes on below the box. */
const BOX_TITLE = /^#{3,6} (?:Note|Tip|Caution|Warning|Important|Pitfall)\s*$/;
const HASH_LINE = /^#{1,6}(?:\s|$)/;

type Surroundings = { blankBefore: boolean; blankAfter: boolean; before: string; after: string };

/**
 * Finds the lines that are headings. A Markdown parser cannot decide this: fetched code has no fences, so it
 * would take each `# comment` for one. The decision rests on the lines around the candidate.
 */
export function findHeadings(text: string): Headings {
  const headings: Headings = { starts: [], levels: [], fences: [] };
  const hasSubheadings = /(?:^|\n)#{2,6} /.test(text);
  const unclosedFences = new Set<string>();
  for (let match = nextMarkedLine(text, 0); match; ) {
    const { index, 1: hashes, 2: fence, 3: underline } = match;
    const fenceEnd = fence ? skipFence(text, index, fence, unclosedFences) : undefined;
    if (fenceEnd !== undefined) headings.fences.push({ start: index, end: fenceEnd });
    match = nextMarkedLine(text, fenceEnd ?? index + 1);
    if (fence) continue;
    const start = underline ? underlinedStart(text, index) : index;
    if (start === undefined) continue;
    const level = hashes?.length ?? (underline?.startsWith("=") ? 1 : 2);
    const line = lineAt(text, start);
    if (line.length >= MAX_HEADING_LINE || BOX_TITLE.test(line)) continue;
    const isFirst = headings.starts.length === 0;
    const standsApart = level > 1 && text.startsWith("\n\n", start - 2);
    if (hashes && !standsApart && isComment(line, level, surroundings(text, start, line), !isFirst && hasSubheadings))
      continue;
    headings.starts.push(start);
    headings.levels.push(level);
  }
  return headings;
}

/** The first line to start at or after `from` that opens with hashes, a fence or an underline. */
function nextMarkedLine(text: string, from: number): RegExpExecArray | null {
  MARKED_LINE.lastIndex = 0;
  BREAK_BEFORE_MARK.lastIndex = from;
  let match = from === 0 ? MARKED_LINE.exec(text) : null;
  while (!match && BREAK_BEFORE_MARK.test(text)) {
    MARKED_LINE.lastIndex = BREAK_BEFORE_MARK.lastIndex;
    match = MARKED_LINE.exec(text);
  }
  return match;
}

/** The line that starts at `start`, up to the length that a heading may have. */
export function lineAt(text: string, start: number): string {
  return text.slice(start, start + MAX_HEADING_LINE).split("\n", 1)[0] ?? "";
}

/** The number of the last heading that starts at or before `index`; -1 if there is none. */
export function headingBefore({ starts }: Headings, index: number): number {
  return largestPassing(starts.length - 1, (heading) => (starts[heading] ?? 0) <= index);
}

function isComment(line: string, level: number, around: Surroundings, belowTitle: boolean): boolean {
  const { blankBefore, blankAfter, before, after } = around;
  const marker = line.slice(0, level + 1);
  if (level > 1) return !blankBefore && !blankAfter && before.startsWith(marker) && looksLikeCode(after);
  if (before === "" && blankAfter) return false;
  const followsCode = !blankBefore && (looksLikeCode(before) || before.startsWith(marker));
  const precedesCode = looksLikeCode(after);
  const title = line.slice(2).trim();
  const readsAsCode = looksLikeCode(title);
  if (!blankAfter && (precedesCode || after.startsWith(marker) || after.trim() === "#")) return true;
  if (followsCode || (!blankBefore && before.trim() === "#")) return true;
  // Where sections use `##`, a later `#` is more often a comment than a second title.
  if (!belowTitle || HASH_LINE.test(after)) return false;
  return precedesCode || !blankAfter || !blankBefore || (looksLikeCode(before) && (readsAsCode || /[.:]/.test(title)));
}

function surroundings(text: string, start: number, line: string): Surroundings {
  const above = text.slice(Math.max(0, start - MAX_HEADING_LINE), start);
  const below = text.slice(start + line.length, start + line.length + 2 * MAX_HEADING_LINE);
  const aboveEnd = above.trimEnd().length;
  const belowStart = below.search(/\S|$/);
  const nextLineStart = below.lastIndexOf("\n", belowStart) + 1;
  return {
    before: above.slice(above.lastIndexOf("\n", aboveEnd - 1) + 1, aboveEnd),
    after: belowStart === below.length ? "" : (below.slice(nextLineStart).split("\n", 1)[0] ?? ""),
    blankBefore: aboveEnd === 0 || above.indexOf("\n", aboveEnd) < above.length - 1,
    blankAfter: belowStart === below.length || nextLineStart > 1,
  };
}

/** The start of the one-line paragraph above an underline. */
function underlinedStart(text: string, underlineStart: number): number | undefined {
  const from = Math.max(0, underlineStart - MAX_HEADING_LINE);
  const above = `${from === 0 ? "\n\n" : ""}${text.slice(from, underlineStart)}`;
  const title = /\n\r?\n([\p{L}\p{N}"'*`][^\n]*\n)$/u.exec(above)?.[1];
  return title === undefined ? undefined : underlineStart - title.length;
}

/** The index after the closing fence. A fence that never closes is ordinary text, and is searched for only once. */
function skipFence(text: string, start: number, fence: string, unclosed: Set<string>): number | undefined {
  const mark = fence.slice(0, 1);
  const opening = lineAt(text, start).trim();
  // A row of tildes below a line underlines it, and backticks later in the line make inline code.
  const underlines = mark === "~" && opening === fence && /[^\n]\r?\n$/.test(text.slice(Math.max(0, start - 3), start));
  if (unclosed.has(mark) || underlines || opening.slice(fence.length).includes("`")) return undefined;
  const closing = new RegExp(`\\n {0,3}${mark}{${fence.length},}[ \\t]*(?=\\r?\\n|$)`, "g");
  closing.lastIndex = start;
  if (closing.test(text)) return closing.lastIndex;
  unclosed.add(mark);
  return undefined;
}
