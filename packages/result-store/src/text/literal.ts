/** The source of a regular expression that matches exactly `text`, with or without the `u` flag. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
