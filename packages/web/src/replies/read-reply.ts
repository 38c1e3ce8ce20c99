import { offsetPastEnd, type ResultStore } from "@understudy/result-store";
import { fitText, jsonChars, toPage } from "@understudy/result-store/text";
import { FOCUSED_REPLY_CHARS, type ReplyLimits } from "../options.js";
import type { WebReply } from "../reply.js";
import type { ReadInput, ReadOutput } from "../schemas.js";
import { focusFields, replyBudget } from "./focus.js";

/** One view of an archived result. An empty `query`, `find` or `section` counts as absent. */
export async function readReply(
  store: ResultStore,
  input: ReadInput,
  limits: ReplyLimits,
): Promise<WebReply<ReadOutput>> {
  const { result_id, offset, find } = input;
  const [query, section] = [input.query?.trim(), input.section?.trim()];
  const cap = limits.max_output_chars;
  const limit = Math.min(cap, input.limit ?? (query ? FOCUSED_REPLY_CHARS : limits.read_default_chars));
  const views = [query, find, section].filter(Boolean).length;
  if (views > 1) return { ok: false, code: "INVALID_READ", message: "Give only one of query, find and section." };

  if (views === 0) {
    const read = await store.page(result_id, { offset, limit });
    if (!read.ok) return read;
    const build = (text: string) => ({ result_id, ...toPage(text, offset, read.page.total_chars) });
    return { ok: true, value: fitText(cap, read.page.text, build) };
  }

  const opened = await store.open(result_id);
  if (!opened.ok) return opened;
  const { reader } = opened;
  if (offset > reader.totalChars) return offsetPastEnd(offset, reader.totalChars);
  const envelope = jsonChars({ result_id });
  const room = replyBudget(limit, cap) - envelope;
  if (query) return { ok: true, value: { result_id, ...focusFields(reader, reader.rank(query), room) } };
  if (find) return { ok: true, value: { result_id, ...reader.find(find, offset, room) } };
  const read = reader.section({ heading: section ?? "", offset, limit }, cap - envelope);
  return read.ok ? { ok: true, value: { result_id, ...read.page } } : read;
}
