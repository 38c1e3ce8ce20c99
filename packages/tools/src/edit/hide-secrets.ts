import { MASK, type Redactor } from "@understudy/policy";

/** Half a surrogate pair, which no well-formed `old_string` can contain. */
const BLANK = "\udfff";

export interface Hidden {
  /** What the model is shown. */
  masked: string;
  /** The text with each masked value blanked in place, so that an edit can neither probe nor split one. */
  searchable: string;
  values: Set<string>;
}

export function hideSecrets(text: string, redactor: Redactor): Hidden {
  const masked = redactor.mask(text);
  const values = new Set<string>();
  if (masked === text) return { masked, searchable: text, values };
  const maskedLines = masked.split("\n");
  const blank = (line: string, index: number) => {
    if (line === maskedLines[index]) return line;
    const [head = "", ...visible] = (maskedLines[index] ?? "").split(MASK);
    let result = head;
    for (const [position, part] of visible.entries()) {
      const start = position === visible.length - 1 ? line.length - part.length : line.indexOf(part, result.length + 1);
      if (start < result.length) return head.padEnd(line.length, BLANK);
      values.add(line.slice(result.length, start));
      result = result.padEnd(start, BLANK) + part;
    }
    return result;
  };
  return { masked, searchable: text.split("\n").map(blank).join("\n"), values };
}
