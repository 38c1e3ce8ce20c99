import { type Matches, type Span, toLf } from "./find-matches.js";
import { indentOf, learnIndentation } from "./indentation.js";

export interface Spliced {
  text: string;
  /** Where the replacements are in `text`. */
  spans: Span[];
}

/** Replaces each match in the file's own style. Undefined when the new lines' indentation would be a guess. */
export function splice(text: string, matches: Matches, before: string, after: string): Spliced | undefined {
  const [oldLines, newLines] = [toLf(before).split("\n"), toLf(after).split("\n")];
  const addsCr = matches.overlooked === "line ends" && after.includes("\r") && !before.includes("\r");
  const spans: Span[] = [];
  let result = "";
  let copied = 0;
  const lastBreak = text.lastIndexOf("\n");
  let nextBreak = -1;
  for (const { start, end } of matches.spans) {
    // The line end in use here: the next one, or the last one of the file.
    if (nextBreak < Math.min(start, lastBreak)) nextBreak = text.indexOf("\n", Math.min(start, lastBreak));
    const lineEnd = text[nextBreak - 1] === "\r" ? "\r\n" : "\n";
    const literal = matches.overlooked === "nothing" || (addsCr && lineEnd === "\n");
    const replacement = literal
      ? after
      : restyle(text.slice(start, end), oldLines, newLines, lineEnd, matches.overlooked === "whitespace");
    if (replacement === undefined) return undefined;
    result += text.slice(copied, start);
    spans.push({ start: result.length, end: result.length + replacement.length });
    result += replacement;
    copied = end;
  }
  return { text: result + text.slice(copied), spans };
}

/** Lines that the edit leaves alone at either end keep their bytes; the others follow their neighbours. */
function restyle(matched: string, oldLines: string[], newLines: string[], lineEnd: string, reindent: boolean) {
  const actual = matched.split(/\r?\n/);
  const ends = matched.match(/\r?\n/g) ?? [];
  const growth = newLines.length - oldLines.length;
  const shorter = Math.min(oldLines.length, newLines.length);
  let head = 0;
  while (head < shorter && oldLines[head] === newLines[head]) head++;
  let tail = 0;
  while (head + tail < shorter && oldLines.at(-1 - tail) === newLines.at(-1 - tail)) tail++;
  const translate = reindent ? learnIndentation(oldLines, actual) : (indent: string) => indent;

  let result = "";
  for (const [index, line] of newLines.entries()) {
    const inTail = index >= newLines.length - tail;
    const source = inTail ? index - growth : Math.min(index, ends.length - 1);
    if (index < head || inTail) {
      result += actual[inTail ? source : index] ?? "";
    } else {
      const indent = line.trim() === "" ? indentOf(line) : translate(indentOf(line));
      if (indent === undefined) return undefined;
      result += indent + line.slice(indentOf(line).length);
    }
    if (index < newLines.length - 1) result += ends[source] ?? lineEnd;
  }
  return result;
}
