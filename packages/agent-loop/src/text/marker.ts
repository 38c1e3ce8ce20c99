const MARKER = /\[… \d+ (?:characters|calls) omitted …\]/g;

/** Stands wherever the model is shown less than there was. */
export const omissionMarker = (count: number, unit: "characters" | "calls"): string => `[… ${count} ${unit} omitted …]`;

const countMarkers = (text: string): number => text.match(MARKER)?.length ?? 0;

/** Whether a write would copy one of our markers into a file, in place of the text that it stands for. */
export function addsOmissionMarker(before: string, after: string): boolean {
  const count = countMarkers(after);
  return count > 0 && count > countMarkers(before);
}
