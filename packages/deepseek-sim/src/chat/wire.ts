import { randomUUID } from "node:crypto";
import type { WireUsage } from "../record.js";
import { asMessage, type Reply } from "./reply.js";
import type { ChatBody } from "./request-schema.js";

const FINGERPRINT = "0123456789abcdef0123456789abcdef";
const CHARS_PER_CHUNK = 4;
/** A long text gets larger chunks, so that a huge scripted reply stays cheap. */
const MAX_CHUNKS_PER_TEXT = 512;

/** A reply as the pieces in which it is written, in streamed or unstreamed form. */
export interface Wire {
  contentType: string;
  keepAlive: string;
  /** Everything that comes before the finish reason. */
  opening: string[];
  ending: string;
  /** What replaces `ending` when the service fails under status 200. */
  failure(error: object, usage?: WireUsage): string;
}

export function toWire(body: ChatBody, reply: Reply, usage: WireUsage): Wire {
  const head = {
    id: randomUUID(),
    object: body.stream ? "chat.completion.chunk" : "chat.completion",
    created: Math.floor(Date.now() / 1000),
    model: reply.model,
    system_fingerprint: FINGERPRINT,
  };
  return body.stream ? streamed(head, reply, usage, body.stream_options?.include_usage) : whole(head, reply, usage);
}

function whole(head: object, reply: Reply, usage: WireUsage): Wire {
  const choice = { index: 0, message: asMessage(reply), logprobs: null, finish_reason: reply.finishReason };
  return {
    contentType: "application/json",
    keepAlive: "\n",
    opening: [],
    ending: JSON.stringify({ ...head, choices: [choice], usage }),
    failure: (error, billed) => JSON.stringify({ error, usage: billed }),
  };
}

function streamed(head: object, reply: Reply, usage: WireUsage, includeUsage?: boolean | null): Wire {
  const start = `data: ${JSON.stringify(head).slice(0, -1)},"choices":[{"index":0,"delta":`;
  const frame = (delta: object, finishReason: string | null, tail: string) =>
    `${start}${JSON.stringify(delta)},"logprobs":null,"finish_reason":${JSON.stringify(finishReason)}}]${tail}}\n\n`;
  const noReasoning = reply.reasoning === undefined ? {} : { reasoning_content: null };
  const deltas = [
    {
      role: "assistant",
      ...(reply.reasoning === undefined ? { content: "" } : { content: null, reasoning_content: "" }),
    },
    ...pieces(reply.reasoning ?? "").map((piece) => ({ content: null, reasoning_content: piece })),
    ...pieces(reply.text).map((piece) => ({ content: piece, ...noReasoning })),
    ...reply.calls.flatMap((call, index) => [
      { tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: "" } }] },
      ...pieces(call.function.arguments).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  const last = frame({ content: "", ...noReasoning }, reply.finishReason, `,"usage":${JSON.stringify(usage)}`);
  return {
    contentType: "text/event-stream; charset=utf-8",
    keepAlive: ": keep-alive\n\n",
    opening: deltas.map((delta) => frame(delta, null, includeUsage ? ',"usage":null' : "")),
    ending: `${last}data: [DONE]\n\n`,
    failure: (error, billed) => `data: ${JSON.stringify({ ...head, choices: [], error, usage: billed })}\n\n`,
  };
}

function pieces(text: string): string[] {
  const size = Math.max(CHARS_PER_CHUNK, Math.ceil(text.length / MAX_CHUNKS_PER_TEXT));
  const result: string[] = [];
  for (let start = 0; start < text.length; ) {
    const splitsPair = (text.codePointAt(start + size - 1) ?? 0) > 0xffff;
    const end = start + size + (splitsPair ? 1 : 0);
    result.push(text.slice(start, end));
    start = end;
  }
  return result;
}
