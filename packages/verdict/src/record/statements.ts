import { abbreviate } from "@understudy/base";

const MAX_QUOTE_CHARS = 160;

export const quote = (text: string) => abbreviate(text.trim().replace(/\.$/, ""), MAX_QUOTE_CHARS);

const NEGATED =
  /\b(?:not|no|never|cannot|unable|without|should|would|could|if|unchanged|untouched|already|please|needs?|must)\b|n't\b|未|没有|无法|无需|不需|不必|不变|建议|(?:^| )не /i;

/** The clauses of a summary that state something as a fact. */
export const statementsIn = (summary: string) =>
  summary
    .split(/(?<=[.!?;:])\s+|[\n。；，]|,? (?:but|so|because|since|which|while) /)
    .filter((clause) => !NEGATED.test(clause));
