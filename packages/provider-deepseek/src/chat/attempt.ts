import type { ModelReply } from "@understudy/agent-loop";
import type { Client } from "../http/client.js";
import { type ApiFailure, type ApiOutcome, notTheApi, permanent, tooLarge, transient } from "../http/failure.js";
import { Timeout } from "../http/timeout.js";
import type { Draft } from "./draft.js";
import { explainRefusal } from "./refusal.js";
import { ReplyReader } from "./reply-reader.js";

/** The longest reply, 393,216 tokens at a chunk each, is about half of this. */
const MAX_STREAM_BYTES = 256 * 2 ** 20;
const MAX_EVENT_CHARS = 16 * 2 ** 20;
/** Reading a body to its end keeps the connection, but is not worth a long wait once the reply is in. */
const LINGER_MS = 500;

export type AttemptOutcome = ApiOutcome<ModelReply>;

/** One request. The draft comes back even from a failure, since it may hold what was billed. */
export async function attemptChat(
  client: Client,
  body: Buffer,
  timeoutSeconds: number,
  signal: AbortSignal,
): Promise<{ reply: AttemptOutcome; draft: Draft }> {
  const reader = new ReplyReader();
  const { draft } = reader;
  const timeout = new Timeout(timeoutSeconds * 1000, signal);
  let over = false;

  function onData(bytes: Buffer): void {
    if (over) return;
    const before = draft.progress;
    reader.write(bytes);
    over = reader.done || reader.garbled || Boolean(draft.error) || reader.unframedChars > MAX_EVENT_CHARS;
    if (over) timeout.replace(LINGER_MS);
    else if (draft.progress > before) timeout.renew();
  }

  const request = { path: "/chat/completions", versioned: true, body, maxBytes: MAX_STREAM_BYTES, onData };
  const sent = await client.send({ ...request, signal: timeout.signal }).finally(() => timeout.release());
  if (reader.unframedChars > MAX_EVENT_CHARS) return { draft, reply: tooLarge(MAX_EVENT_CHARS) };
  if (sent.ok) reader.end();
  if (draft.error) return { draft, reply: explainRefusal(client.explain(draft.error)) };
  if (reader.garbled) return { draft, reply: notTheApi() };
  // Once the finish reason is in, the reply is whole and paid for, whatever then became of the connection.
  if (draft.finishReason || reader.done) return { draft, reply: judge(draft) };
  if (timeout.expired) return { draft, reply: silence(draft, timeoutSeconds) };
  if (sent.ok) return { draft, reply: transient("connection_failed", "The reply stopped before its end. Try again.") };
  return { draft, reply: explainRefusal(sent) };
}

function judge(draft: Draft): AttemptOutcome {
  const { finishReason } = draft;
  if (finishReason === "content_filter") {
    const advice = "Reword the task, or leave out the content that set it off.";
    return permanent("content_refused", `The service's content filter stopped the reply. ${advice}`);
  }
  if (["insufficient_system_resource", "aborted", "error"].includes(finishReason)) {
    return transient("server_error", `The service broke off the reply (${finishReason}). Try again later.`);
  }
  const cutOff = finishReason === "length";
  if (draft.progress > 0 || cutOff) return { ok: true, message: draft.message(), cutOff };
  return transient("empty_reply", "The model returned an empty reply. Try again, or with another model or effort.");
}

function silence(draft: Draft, seconds: number): ApiFailure {
  const cause = draft.progress > 0 ? `The reply stalled for ${seconds} s` : `No token arrived within ${seconds} s`;
  return transient("timeout", `${cause}. The service may be overloaded: try later, or raise \`timeout_seconds\`.`);
}
