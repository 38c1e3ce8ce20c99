import type { Reader } from "@understudy/result-store";
import { clipText, fitText, jsonChars } from "@understudy/result-store/text";
import type { AssistModel } from "../assist/model.js";
import { selectPassages } from "../assist/select.js";
import { fragmentOf } from "../clean/page-key.js";
import { FOCUSED_REPLY_CHARS } from "../options.js";
import type { WebReply } from "../reply.js";
import type { FetchInput, FetchOutput } from "../schemas.js";
import type { Answer } from "../upstream/answers.js";
import type { Page } from "../upstream/fetch.js";
import { focusFields, modelFor, outlineFields, replyBudget, wholeTextFields } from "./focus.js";
import { noteField, unknownArgumentsNote, unsavedNote } from "./notes.js";

const TITLE_SHARE = 1 / 10;
const OUTLINE_SHARE = 1 / 4;
const NO_ANCHOR = "No heading matches the URL's fragment, so this is the page's opening.";

const titleOf = (page: Page, budget: number) => clipText(Math.floor(budget * TITLE_SHARE), page.title);

/** The whole page if it fits; otherwise its outline, with its opening or the section that the URL points at. */
export async function previewReply(
  { reader, archive }: Answer,
  input: FetchInput,
  cap: number,
): Promise<WebReply<FetchOutput>> {
  const page = reader.value as Page;
  const budget = replyBudget(input.limit ?? cap, cap);
  const notes = [unknownArgumentsNote(input), page.note];
  const whole = { title: page.title, content: page.content, ...noteField(notes, budget) };
  if (reader.textChars <= 2 * budget && jsonChars(whole) <= budget) return { ok: true, value: whole };
  const archived = await archive();
  if (!archived.ok) return { ...archived, message: `${archived.message} A fetch with query still works.` };
  const title = titleOf(page, budget);
  const fragment = fragmentOf(input.url);
  const room = budget - jsonChars({ title, _result: archived.value });
  const outline = outlineFields(reader, Math.floor(room * OUTLINE_SHARE));
  const anchored = fragment ? anchoredText(reader, fragment, budget) : undefined;
  const rest = { ...noteField([...notes, anchored?.note], room), ...outline, _result: archived.value };
  return {
    ok: true,
    value: fitText(budget, anchored?.text ?? page.content, (content) => ({ title, content, ...rest })),
  };
}

function anchoredText(reader: Reader, fragment: string, budget: number): { text?: string; note: string } {
  // Twice the reply, so that it is the reply's own bound that cuts the text.
  const section = reader.anchor(fragment, 2 * budget);
  if (!section) return { note: NO_ANCHOR };
  return { text: section.text, note: `content is what the URL's fragment points at, from offset ${section.offset}.` };
}

/** The best passages. They are paid for, so they are returned even if the page cannot be archived. */
export async function passagesReply(
  { reader, archive }: Answer,
  input: FetchInput & { query: string },
  cap: number,
  model: AssistModel | undefined,
  signal?: AbortSignal,
): Promise<WebReply<FetchOutput>> {
  const page = reader.value as Page;
  const budget = replyBudget(input.limit ?? FOCUSED_REPLY_CHARS, cap);
  const notes = [unknownArgumentsNote(input), page.note];
  const search = { reader, query: input.query, fragment: fragmentOf(input.url) };
  const ranked = reader.rank(search.query, search.fragment);
  const whole = wholeTextFields(ranked, notes, budget - jsonChars({ title: page.title }));
  if (whole) return { ok: true, value: { title: page.title, ...whole } };
  const [archived, selection] = await Promise.all([
    archive(),
    selectPassages(search, ranked, modelFor(budget, model), signal),
  ]);
  const [title, saved] = [titleOf(page, budget), archived.ok ? { _result: archived.value } : {}];
  if (!archived.ok) notes.unshift(unsavedNote(archived));
  const focus = focusFields(reader, ranked, selection, notes, budget - jsonChars({ title, ...saved }));
  return { ok: true, value: { title, ...focus, ...saved } };
}
