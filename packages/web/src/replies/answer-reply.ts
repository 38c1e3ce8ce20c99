import { clipText, jsonChars } from "@understudy/result-store/text";
import type { AssistModel } from "../assist/model.js";
import { selectPassages } from "../assist/select.js";
import { SEARCH_ANSWER_CHARS } from "../options.js";
import type { WebReply } from "../reply.js";
import type { SearchInput, SearchOutput } from "../schemas.js";
import type { Answer } from "../upstream/answers.js";
import type { Found } from "../upstream/search.js";
import { focusFields, wholeTextFields } from "./focus.js";
import { listingReply } from "./listing-reply.js";
import { unknownArgumentsNote, unsavedNote } from "./notes.js";

/** `-word` leaves a word out, but `--flag` is a keyword. */
const ENGINE_OPERATOR = /(?<!\S)(?:-(?!-)\S+|(?:site|lang|after|before):\S*|OR(?!\S))/g;
const TITLE_CHARS = 80;
/** What the list of the pages that the passages come from may take. */
const SOURCES_SHARE = 1 / 5;

/** The passages that best answer a question, across the result pages. `results` gives their titles and dates. */
export async function answerReply(
  answer: Answer,
  input: SearchInput & { question: string },
  cap: number,
  model: AssistModel | undefined,
  signal?: AbortSignal,
): Promise<WebReply<SearchOutput>> {
  const { reader, archive } = answer;
  const found = reader.value as Found;
  const budget = Math.min(cap, SEARCH_ANSWER_CHARS);
  if (found.unrelated || reader.textChars === 0) return listingReply(answer, input, budget);
  // The keywords are often in the pages' language and terms, where the question is in the user's.
  const keywords = input.query.replace(ENGINE_OPERATOR, "").trim();
  const query = input.question.includes(keywords) ? input.question : `${input.question}\n(${keywords})`;
  const ranked = reader.rank(query);
  const archived = await archive();
  const notes = [!archived.ok && unsavedNote(archived), unknownArgumentsNote(input), found.note];
  const saved = (shown_results: number) =>
    archived.ok ? { _result: { ...archived.value, total_results: found.results.length, shown_results } } : {};
  const envelope = jsonChars({ results: [], ...saved(found.results.length) });
  const focusBudget = Math.floor(budget * (1 - SOURCES_SHARE)) - envelope;
  // The headings of many pages make no outline. The list of results stands in for it.
  const focus =
    wholeTextFields(ranked, notes, focusBudget) ??
    focusFields(undefined, ranked, await selectPassages({ reader, query }, ranked, model, signal), notes, focusBudget);
  const cited = focus.passages.map(({ url }) => url);
  const order = ({ url }: { url: string }) => (cited.includes(url) ? cited.indexOf(url) : cited.length);
  const results: SearchOutput["results"] = [];
  let room = budget - envelope - jsonChars(focus);
  for (const { title, url, date } of found.results.toSorted((a, b) => order(a) - order(b))) {
    const result = { title: clipText(TITLE_CHARS, title), url, summary: "", ...(date && { date }) };
    const cost = jsonChars(result) + ",".length;
    if (cost > room) continue;
    results.push(result);
    room -= cost;
  }
  return { ok: true, value: { ...focus, results, ...saved(results.length) } };
}
