import { fitLines, shownPath } from "../text/numbered.js";
import type { Excerpt } from "./excerpts.js";
import type { FoundFile, Request } from "./grep.js";

const SHOWN_CHARS = 400;

export interface Shown {
  lines: string[];
  /** The files of which something is shown. */
  files: FoundFile[];
  /** The same for programs. */
  data: { matches: { path: string; line: number }[] } | { files: { path: string; count?: number }[] };
  /** How many matches or files, and whether any had no room. */
  count: number;
  cut: boolean;
}

export function showMatches(
  matched: FoundFile[],
  mode: Request["mode"],
  withContext: boolean,
  maxChars: number,
): Shown {
  if (mode !== "content") {
    const counted = mode === "count";
    const lines = fitLines(
      matched.map(({ path, count }) => shownPath(path) + (counted ? `: ${count}` : "")),
      maxChars,
    );
    const files = matched.slice(0, lines.length);
    const data = { files: files.map(({ path, count }) => (counted ? { path, count } : { path })) };
    return { lines, files, data, count: files.length, cut: files.length < matched.length };
  }
  const lines = fitLines(
    matched.flatMap((file) => entriesOf(file, withContext)),
    maxChars,
  );
  const excerpts = matched.flatMap((file) => file.excerpts);
  const matches = excerpts.slice(0, lines.length).map(({ path, line }) => ({ path, line }));
  const files = matched.filter((file) => matches.some(({ path }) => path === file.path));
  return { lines, files, data: { matches }, count: matches.length, cut: matches.length < excerpts.length };
}

/** One entry for each match. As in grep, `12:` starts a match, `11-` a line around one, and `--` marks a gap. */
function entriesOf({ path, excerpts }: FoundFile, withContext: boolean): string[] {
  const marksGaps = withContext && excerpts.some(({ before, after }) => before.length + after.length > 0);
  let last = 0;
  return excerpts.map((excerpt, index) => {
    const { line } = excerpt;
    const room = (excerpts[index + 1]?.line ?? Number.POSITIVE_INFINITY) - line - 1;
    const before = withContext ? excerpt.before.slice(Math.max(0, excerpt.before.length - (line - last - 1))) : [];
    const after = withContext ? excerpt.after.slice(0, room) : [];
    const hasGap = marksGaps && line - before.length > last + 1;
    last = line + after.length;
    return [
      ...(index === 0 ? [shownPath(path)] : hasGap ? ["--"] : []),
      ...before.map((text, at) => `${line - before.length + at}- ${shortened({ text })}`),
      `${line}: ${shortened(excerpt)}`,
      ...after.map((text, at) => `${line + 1 + at}- ${shortened({ text })}`),
    ].join("\n");
  });
}

/** A long line is cut to the part around its match. */
function shortened({ text, column = 0 }: Pick<Excerpt, "text" | "column">): string {
  if (text.length <= SHOWN_CHARS) return text;
  const start = Math.max(0, Math.min(column - SHOWN_CHARS / 4, text.length - SHOWN_CHARS));
  const end = start + SHOWN_CHARS;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""} [line cut]`;
}
