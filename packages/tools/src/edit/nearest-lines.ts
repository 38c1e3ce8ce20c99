import { squeeze } from "./find-matches.js";

/** A line that occurs more often, such as a lone brace, says nothing about the place. */
const MAX_OCCURRENCES = 50;
const MAX_WANTED_LINES = 200;

const wordsOf = (line: string) => new Set(line.match(/[\p{L}\p{N}_]+/gu));

/** The index of the line at which `wanted` most nearly starts. It is shown to the model, never edited. */
export function nearestStart(lines: string[], wanted: string[]): number | undefined {
  const head = wanted.slice(0, MAX_WANTED_LINES).map(squeeze);
  return bySharedLines(lines, head) ?? bySharedWords(lines, head);
}

function bySharedLines(lines: string[], wanted: string[]): number | undefined {
  const places = new Map(wanted.filter(Boolean).map((line): [string, number[]] => [line, []]));
  for (const [index, line] of lines.entries()) places.get(squeeze(line))?.push(index);
  const votes = new Map<number, number>();
  for (const [offset, line] of wanted.entries()) {
    const found = places.get(line) ?? [];
    if (found.length > MAX_OCCURRENCES) continue;
    for (const index of found) votes.set(index - offset, (votes.get(index - offset) ?? 0) + line.length / found.length);
  }
  return best(votes);
}

function bySharedWords(lines: string[], wanted: string[]): number | undefined {
  const offset = best(wanted.map((line) => line.length).entries()) ?? 0;
  const words = wordsOf(wanted[offset] ?? "");
  const shared = (line: string) =>
    [...wordsOf(line)].reduce((sum, word) => sum + (words.has(word) ? word.length : 0), 0);
  const index = best(lines.map(shared).entries());
  return index === undefined ? undefined : index - offset;
}

function best(scores: Iterable<[number, number]>): number | undefined {
  let [winner, highest]: [number | undefined, number] = [undefined, 0];
  for (const [candidate, score] of scores) if (score > highest) [winner, highest] = [candidate, score];
  return winner;
}
