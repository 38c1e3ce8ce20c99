import { abbreviate } from "@understudy/base";

/** One kind of edit, shown once. */
interface Sample {
  lines: string[];
  paths: Set<string>;
}

const MAX_SAMPLE_LINES = 4;
const MAX_LINE_CHARS = 120;
const MAX_SAMPLES_CHARS = 900;

const wordsOf = (lines: readonly string[], sign: string): Set<string> =>
  new Set(lines.flatMap((line) => (line[0] === sign && line.slice(1).match(/[\p{L}\p{N}_]+|\S/gu)) || []));

/** The words that went and came, and the lines gained: one rename is one kind whatever else its lines hold. */
function kindOf(lines: readonly string[]): string {
  const [removed, added] = [wordsOf(lines, "-"), wordsOf(lines, "+")];
  const only = (words: Set<string>, others: Set<string>) => [...words].filter((word) => !others.has(word)).sort();
  const gained = lines.reduce((sum, line) => sum + (line[0] === "+" ? 1 : -1), 0);
  return JSON.stringify([only(removed, added), only(added, removed), gained]);
}

/** The runs of removed and added lines in one file's diff. */
function editsIn(diff: string): string[][] {
  const hunks = diff.slice(diff.search(/^@@|$(?![\s\S])/m));
  return (hunks.match(/(?:^[-+].*\r?(?:\n|$))+/gm) ?? []).map((run) => run.replace(/\r?\n$/, "").split(/\r?\n/));
}

function render({ lines, paths }: Sample, isNamed: (path: string) => boolean): string {
  const [path = ""] = paths;
  const where = paths.size > 1 ? `${paths.size} files` : isNamed(path) ? "1 file" : path;
  const side = (sign: string) => {
    const all = lines.filter((line) => line[0] === sign);
    const shown = all
      .slice(0, MAX_SAMPLE_LINES / 2)
      .map((line) => abbreviate(sign + line.slice(1).trim(), MAX_LINE_CHARS));
    return all.length > shown.length ? [...shown, `${sign}… ${all.length - shown.length} more`] : shown;
  };
  return [`@@ in ${where}`, ...side("-"), ...side("+")].join("\n");
}

/** One example of each kind of edit, the most repeated first. A path that `isNamed` elsewhere is not said again. */
export function sampleEdits(diffs: Iterable<[path: string, diff: string]>, isNamed: (path: string) => boolean): string {
  const samples = new Map<string, Sample>();
  for (const [path, diff] of diffs) {
    for (const lines of editsIn(diff)) {
      const kind = kindOf(lines);
      const sample = samples.get(kind) ?? { lines, paths: new Set() };
      samples.set(kind, sample);
      sample.paths.add(path);
    }
  }
  const named = new Set<string>();
  const shown: string[] = [];
  let room = MAX_SAMPLES_CHARS;
  for (const sample of [...samples.values()].sort((a, b) => b.paths.size - a.paths.size)) {
    const text = render(sample, (path) => named.has(path) || isNamed(path));
    room -= text.length + 1;
    if (room < 0) return [...shown, `@@ ${samples.size - shown.length} other kinds of edit`].join("\n");
    if (sample.paths.size === 1) for (const path of sample.paths) named.add(path);
    shown.push(text);
  }
  return shown.join("\n");
}
