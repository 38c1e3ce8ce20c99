import { randomInt, randomUUID } from "node:crypto";
import { effortOf, outputCap } from "./models.js";
import type { ChatBody, ChatMessage } from "./request-schema.js";
import { BYTES_PER_TOKEN, countTokens } from "./tokens.js";

export interface ReplyStep {
  text?: string;
  /** Sent only when the request has thinking on. */
  reasoning?: string;
  /** String arguments are sent as they are, so they may be invalid or cut off. */
  calls?: readonly { name: string; arguments: object | string }[];
  /** By default `tool_calls` when there are calls, else `stop`. */
  finishReason?: string;
  /** The model that the reply names, when it is not the one that the request implies. */
  model?: string;
  /** Time in the queue, before the first token. */
  delayMs?: number;
  /** Time between the chunks of a streamed reply. */
  chunkDelayMs?: number;
}

export interface Reply {
  model: string;
  /** Absent when thinking is off. */
  reasoning?: string;
  text: string;
  calls: NonNullable<ChatMessage["tool_calls"]>;
  finishReason: string;
}

/** What the step generates, cut where `max_tokens` runs out. Reasoning spends that budget first. */
export function generateReply(step: ReplyStep, body: ChatBody, model: string): Reply {
  let room = outputCap(body);
  const generate = (text: string) => {
    const allowed = Math.max(0, room) * BYTES_PER_TOKEN;
    room -= countTokens(text);
    return room >= 0 ? text : new TextDecoder().decode(Buffer.from(text).subarray(0, allowed), { stream: true });
  };
  const reasoning = effortOf(body) === "none" ? undefined : generate(step.reasoning ?? "");
  const text = generate(step.text ?? "");
  const calls: Reply["calls"] = [];
  for (const call of step.calls ?? []) {
    room -= countTokens(call.name);
    if (room < 0) break;
    const json = typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments);
    const id = callId(calls.length, reasoning === "");
    calls.push({ id, type: "function", function: { name: call.name, arguments: generate(json) } });
  }
  const finishReason = room < 0 ? "length" : (step.finishReason ?? (calls.length > 0 ? "tool_calls" : "stop"));
  return { model: step.model ?? model, reasoning, text, calls, finishReason };
}

export function asMessage({ text, reasoning, calls }: Reply) {
  return {
    role: "assistant" as const,
    content: text,
    reasoning_content: reasoning,
    tool_calls: calls.length > 0 ? calls.map((call, index) => ({ index, ...call })) : undefined,
  };
}

function callId(index: number, afterEmptyThought: boolean): string {
  const random = randomUUID().replaceAll("-", "").slice(0, 20);
  return `call_${String(index).padStart(2, "0")}_${afterEmptyThought ? "ET_" : ""}${random}${randomInt(1000, 10_000)}`;
}
