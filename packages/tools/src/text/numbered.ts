import { keepHead } from "@understudy/base";

export const MAX_LINE_CHARS = 2000;

/** A line as the model sees it. Mask it first: a secret that is cut in half no longer looks like one. */
export const numbered = (number: number, line: string): string =>
  `${number}: ${keepHead(line.endsWith("\r") ? line.slice(0, -1) : line, MAX_LINE_CHARS)}`;

export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export function countBreaks(text: string, start = 0, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** As many whole lines as fit, and never none. */
export function fitLines(lines: readonly string[], maxChars: number): string[] {
  let used = 0;
  const overflow = lines.findIndex((line) => {
    used += line.length + 1;
    return used > maxChars;
  });
  if (overflow === 0) return [keepHead(lines[0] ?? "", maxChars)];
  return lines.slice(0, overflow < 0 ? undefined : overflow);
}

/** A name that holds a line break would otherwise pass for two entries of a listing. */
export const shownPath = (path: string): string => (/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);
