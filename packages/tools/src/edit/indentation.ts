const TAB_WIDTHS = [4, 2, 8, 3, 1];

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";

const columns = (indent: string, tabWidth: number) => indent.replaceAll("\t", " ".repeat(tabWidth)).length;

/**
 * Learns from the matched lines how the model's indentation translates into the file's.
 * The function gives undefined where they allow no single answer: indentation can be meaning.
 */
export function learnIndentation(given: string[], actual: string[]): (indent: string) => string | undefined {
  const known = new Map<string, string>();
  for (const [index, line] of given.entries()) {
    if (line.trim() === "") continue;
    const [from, to] = [indentOf(line), indentOf(actual[index] ?? "")];
    if ((known.get(from) ?? to) !== to) return () => undefined;
    known.set(from, to);
  }
  const pairs = [...known];
  if (pairs.every(([from, to]) => from === to)) return (indent) => indent;
  const shifts = TAB_WIDTHS.flatMap((tabWidth) => {
    const [shift, ...others] = new Set(pairs.map(([from, to]) => columns(to, tabWidth) - columns(from, tabWidth)));
    return shift === undefined || others.length > 0 ? [] : [{ tabWidth, shift }];
  });
  const rule = shifts.find(({ shift }) => shift === 0) ?? shifts[0];
  const tabs = pairs.some(([, to]) => to.includes("\t"));
  return (indent) => {
    if (known.has(indent) || !rule) return known.get(indent);
    const width = columns(indent, rule.tabWidth) + rule.shift;
    if (width < 0) return undefined;
    return tabs
      ? "\t".repeat(Math.floor(width / rule.tabWidth)) + " ".repeat(width % rule.tabWidth)
      : " ".repeat(width);
  };
}
