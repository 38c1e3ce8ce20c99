import type { Excerpt, Ranked, Reader } from "@understudy/result-store";
import type { Assist } from "../schemas.js";
import type { AssistModel, Bill } from "./model.js";
import { choosePrompt, rewordPrompt } from "./prompts.js";

export type Search = { reader: Reader; query: string; fragment?: string };

export type Selection = {
  best(budget: number): Excerpt[];
  /** `chosen` by the model; `rejected` when it read the shortlist and found no answer; else what word matching gave. */
  quality: "chosen" | "rejected" | "matched" | "weak" | "unmatched";
  assist?: Assist;
  /** Why the model gave no help, or less than it was asked for. */
  modelFailure?: string;
};

/** About 8,000 tokens, which hold the answer nine times in ten. */
const SHORTLIST_CHARS = 32_000;
/** Labels take the rest. */
const WHOLE_TEXT_CHARS = SHORTLIST_CHARS * 0.9;

/**
 * Has the model reword the query and choose among the best matches, unless word matching is decisive. The model's
 * words are only searched for and its numbers only looked up, so nothing that it says reaches a reply.
 */
export async function selectPassages(
  { reader, query, fragment }: Search,
  plain: Ranked,
  model: AssistModel | undefined,
  signal?: AbortSignal,
): Promise<Selection> {
  if (!model || plain.strength === "decisive" || reader.textChars === 0) return byWords(plain);
  const bill: Bill = { costUsd: 0 };
  const assist = (): Assist => ({
    model: model.name,
    ...(bill.costUsd !== undefined && { cost_usd: Number(bill.costUsd.toFixed(6)) }),
  });
  let ranked = plain;
  const giveUp = (modelFailure: string): Selection => ({
    ...byWords(ranked),
    modelFailure,
    ...((ranked !== plain || bill.costUsd !== 0) && { assist: assist() }),
  });
  if (reader.textChars > WHOLE_TEXT_CHARS) {
    const words = await model.ask(rewordPrompt(reader, query), bill, signal);
    if (!words.ok) return giveUp(words.message);
    ranked = reader.rank(`${query}\n${words.value}`, fragment);
  }
  const shortlist = ranked.shortlist(SHORTLIST_CHARS);
  const chosen = await model.ask(choosePrompt(shortlist.candidates, query), bill, signal);
  if (!chosen.ok) return giveUp(chosen.message);
  const quality = chosen.value.length > 0 ? "chosen" : "rejected";
  return { best: (budget) => shortlist.best(budget, chosen.value), quality, assist: assist() };
}

function byWords({ best, matched, strength }: Ranked): Selection {
  return { best, quality: matched ? (strength === "weak" ? "weak" : "matched") : "unmatched" };
}
