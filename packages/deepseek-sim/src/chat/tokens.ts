/** Stands in for the tokenizer: between the real rates for source code (about 4.5) and JSON (about 2.8). */
export const BYTES_PER_TOKEN = 4;

export function countTokens(text: string | Buffer): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}
