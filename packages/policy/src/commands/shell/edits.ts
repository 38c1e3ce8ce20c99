/** Replaces a span of a script's text. An empty span inserts. */
export interface Edit {
  pos: number;
  end: number;
  text: string;
}

export const insertion = (pos: number, text: string): Edit => ({ pos, end: pos, text });

/** The spans must not overlap. Insertions at one place keep their order. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  let result = "";
  let from = 0;
  for (const { pos, end, text } of edits.toSorted((a, b) => a.pos - b.pos || a.end - b.end)) {
    result += source.slice(from, pos) + text;
    from = end;
  }
  return result + source.slice(from);
}
