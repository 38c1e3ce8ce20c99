/** Lets a long list of names be written as running text. */
export function words(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
