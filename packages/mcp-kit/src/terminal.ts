/** Control characters other than tab and newline, and the overrides that reorder text on screen. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/**
 * Spells control characters out as `\uXXXX`, so that foreign text cannot drive a terminal and a reviewer still
 * sees them. JSON text stays valid and keeps its value.
 */
export function forTerminal(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
