import { clipText, fitText, jsonChars } from "@understudy/result-store/text";
import { FOCUSED_REPLY_CHARS } from "../options.js";
import type { WebReply } from "../reply.js";
import type { FetchInput, FetchOutput } from "../schemas.js";
import type { Answer } from "../upstream/answers.js";
import { focusFields, noteFields, outlineFields, replyBudget } from "./focus.js";

type Page = { title: string; content: string };

const TITLE_SHARE = 1 / 10;
const OUTLINE_SHARE = 1 / 4;

/** The whole page if it fits; otherwise its opening and outline, or with a query its best passages. */
export function fetchReply(answer: Answer, { query, limit }: FetchInput, cap: number): Promise<WebReply<FetchOutput>> {
  const page = answer.reader.value as Page;
  return query?.trim()
    ? focused(answer, page, query, replyBudget(limit ?? FOCUSED_REPLY_CHARS, cap))
    : preview(answer, page, replyBudget(limit ?? cap, cap));
}

async function preview({ reader, archive }: Answer, page: Page, budget: number): Promise<WebReply<FetchOutput>> {
  if (reader.totalChars <= budget) return { ok: true, value: page };
  const archived = await archive();
  if (!archived.ok) return archived;
  const title = clipText(Math.floor(budget * TITLE_SHARE), page.title);
  const rest = { ...outlineFields(reader, Math.floor(budget * OUTLINE_SHARE)), _result: archived.value };
  return { ok: true, value: fitText(budget, page.content, (content) => ({ title, content, ...rest })) };
}

async function focused(answer: Answer, page: Page, query: string, budget: number): Promise<WebReply<FetchOutput>> {
  const { reader } = answer;
  const ranked = reader.rank(query);
  const passages = ranked.matched ? ranked.everything(budget) : undefined;
  const complete = { title: page.title, passages, ...noteFields(ranked) };
  if (passages && jsonChars(complete) <= budget) return { ok: true, value: complete };
  const archived = await answer.archive();
  if (!archived.ok) return archived;
  const title = clipText(Math.floor(budget * TITLE_SHARE), page.title);
  const room = budget - jsonChars({ title, _result: archived.value });
  return { ok: true, value: { title, ...focusFields(reader, ranked, room), _result: archived.value } };
}
