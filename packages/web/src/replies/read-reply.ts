import { failure } from "@understudy/base";
import { offsetPastEnd, type ResultStore } from "@understudy/result-store";
import { fitText, jsonChars, toPage } from "@understudy/result-store/text";
import type { AssistModel } from "../assist/model.js";
import { selectPassages } from "../assist/select.js";
import { FOCUSED_REPLY_CHARS, type ReplyLimits } from "../options.js";
import type { WebReply } from "../reply.js";
import type { ReadInput, ReadOutput } from "../schemas.js";
import { focusFields, modelFor, replyBudget, wholeTextFields } from "./focus.js";
import { noteField, unknownArgumentsNote } from "./notes.js";

/** One view of an archived result. An empty `query`, `find` or `section` counts as absent. */
export async function readReply(
  store: ResultStore,
  input: ReadInput,
  limits: ReplyLimits,
  model: AssistModel | undefined,
  signal?: AbortSignal,
): Promise<WebReply<ReadOutput>> {
  const { result_id, offset, find } = input;
  const [query, section] = [input.query?.trim(), input.section?.trim()];
  const cap = limits.max_output_chars;
  const limit = Math.min(cap, input.limit ?? (query ? FOCUSED_REPLY_CHARS : limits.read_default_chars));
  const budget = replyBudget(limit, cap);
  const views = [query, find, section].filter(Boolean).length;
  if (views > 1) return failure("INVALID_READ", "Give only one of query, find and section.");
  const notes = [unknownArgumentsNote(input)];
  const envelope = { result_id, ...noteField(notes, budget) };

  if (views === 0) {
    const read = await store.page(result_id, { offset, limit });
    if (!read.ok) return read;
    const build = (text: string) => ({ ...envelope, ...toPage(text, offset, read.page.total_chars) });
    return { ok: true, value: fitText(cap, read.page.text, build) };
  }

  const opened = await store.open(result_id);
  if (!opened.ok) return opened;
  const { reader } = opened;
  if (offset > reader.totalChars) return offsetPastEnd(offset, reader.totalChars);
  if (query) {
    const ranked = reader.rank(query);
    const room = budget - jsonChars({ result_id });
    const whole = wholeTextFields(ranked, notes, room);
    if (whole) return { ok: true, value: { result_id, ...whole } };
    const selection = await selectPassages({ reader, query }, ranked, modelFor(budget, model), signal);
    return { ok: true, value: { result_id, ...focusFields(reader, ranked, selection, notes, room) } };
  }
  if (find) return { ok: true, value: { ...envelope, ...reader.find(find, offset, budget - jsonChars(envelope)) } };
  const read = reader.section({ heading: section ?? "", offset, limit }, cap - jsonChars(envelope));
  return read.ok ? { ok: true, value: { ...envelope, ...read.page } } : read;
}
