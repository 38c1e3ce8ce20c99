/** A copy's name has additions before the extension or at either end. */
function shapeOf(glob: string): string {
  const name = glob.replace(/(?:\/\*\*)+$/, "").replace(/^.*\//, "");
  const parts = name
    .replace(/\[.*\]/, "*")
    .replace(/(?<=[^*?])\.\w+$/, "*$&")
    .split(/[*?]+/)
    .filter(Boolean);
  return parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*");
}

/** The same choices. V8 tries each one at each place in a name, so in groups they take a quarter of the time. */
function groupedByFirstCharacter(shapes: Iterable<string>): string[] {
  const rests = new Map<string, string[]>();
  for (const shape of shapes) {
    const first = shape.slice(0, shape.startsWith("\\") ? 2 : 1);
    rests.set(first, [...(rests.get(first) ?? []), shape.slice(first.length)]);
  }
  return [...rests].map(([first, choices]) => `${first}(?:${choices.join("|")})`);
}

/**
 * Passes every file name that one of the globs could match, those of copies and backups too, and few others: the
 * policy is too slow to ask about all.
 */
export function secretNameFilter(globs: readonly string[]): RegExp {
  const shapes = globs.map(shapeOf);
  // The policy folds unusual spellings, so those always pass.
  return new RegExp([...groupedByFirstCharacter(new Set(shapes)), "[^\\w@+.-]", "\\.$"].join("|"), "i");
}
