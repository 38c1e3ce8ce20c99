import { sliceCodePoints } from "@understudy/result-store/text";

/** The whole words that fit `most` code points. Text without spaces is cut anywhere. */
export function openingWords(text: string, most: number): string {
  const opening = sliceCodePoints(text, 0, most);
  const isCutInWord = /\S/.test(text.charAt(opening.length));
  return (isCutInWord ? opening.replace(/(?<=\S)\s+\S{1,30}$/, "") : opening).trim();
}
