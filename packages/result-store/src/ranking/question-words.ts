/**
 * Words that make a question, in their folded form. Pages seldom use them, so by rarity they would pass for
 * the question's subject. A language that is not listed only loses this correction.
 */
const SPACED = new Set(
  `what which who whom whose when where why how many much do does did i you they
  что чем чего чему кто кого кому кем где куда когда почему зачем как сколько какои какая какое какие какого какому каком какую каких каким какими каков какова каково каковы ли такое такои такая такие
  welche welcher welches welchen welchem wer wann wo warum wie viele
  que cual cuales quien quienes cuando donde como cuanto cuanta cuantos cuantas
  quel quelle quels quelles quand pourquoi combien qual quais quem quando onde quantos`.split(/\s+/),
);
const CHINESE = /[为為]?什[么麼]|怎[么麼][样樣]?|如何|多少|是否|哪[个些里裡一种年]?|[谁誰吗嗎呢]/g;
/** In a shorter query without a question mark such a word is the subject, as in `where clause`. */
const MIN_QUESTION_WORDS = 4;

/** The folded `words` of a query, without those that only make it a question. */
export function withoutQuestionWords(words: string[], query: string): string[] {
  const isQuestion = words.length >= MIN_QUESTION_WORDS || /[?？]\s*$/.test(query);
  const kept = words.flatMap((word) => (isQuestion && SPACED.has(word) ? [] : word.split(CHINESE))).filter(Boolean);
  return kept.length > 0 ? kept : words;
}
