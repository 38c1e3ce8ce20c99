import type { Page } from "@understudy/deepseek-sim";

export type Question = {
  question: string;
  answer: string;
  /** The question in the page's language, where it was asked in another. */
  translation?: string;
};

export type QuestionSet = { name: string; pages: { page: Page; questions: Question[] }[] };

const words = (text: string) => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ")} `;

/** Whole words in order, whatever the case and punctuation. Chinese has no spaces, so there any stretch counts. */
export function holdsAnswer(text: string, answer: string): boolean {
  return /\p{sc=Han}/u.test(text) ? text.includes(answer) : words(text).includes(words(answer));
}
