const MARKER = /\[… \d+ characters omitted …\]/g;

/** Stands wherever the model is shown less than there was, by a cut or by compaction. */
export const omissionMarker = (characters: number): string => `[… ${characters} characters omitted …]`;

const countMarkers = (text: string): number => text.match(MARKER)?.length ?? 0;

/** Whether a write would copy one of our markers into a file, in place of the text that it stands for. */
export function addsOmissionMarker(before: string, after: string): boolean {
  const count = countMarkers(after);
  return count > 0 && count > countMarkers(before);
}
