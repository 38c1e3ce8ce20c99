/**
 * Passes every file name that one of the globs could match, those of copies and backups too, and few others: the
 * policy is too slow to ask about all. A copy's name has additions before the extension or at either end.
 */
export function secretNameFilter(globs: readonly string[]): RegExp {
  const shapes = globs.map((glob) => {
    const name = glob.replace(/(?:\/\*\*)+$/, "").replace(/^.*\//, "");
    const parts = name
      .replace(/\[.*\]/, "*")
      .replace(/(?<=[^*?])\.\w+$/, "*$&")
      .split(/[*?]+/)
      .filter(Boolean);
    return parts.map((part) => part.replace(/\W/g, "\\$&")).join(".*");
  });
  // The policy folds unusual spellings, so those always pass.
  return new RegExp([...new Set(shapes), "[^\\w@+.-]", "\\.$"].join("|"), "i");
}
