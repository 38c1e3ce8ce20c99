import { createChatModel } from "../chat/chat-model.js";
import type { Client } from "../http/client.js";
import { Timeout } from "../http/timeout.js";

export interface ShortQuestion {
  system: string;
  user: string;
}

/** What was billed is known even of a failure. A model without a known price has no `costUsd`. */
export type ShortAnswer = { costUsd: number | undefined } & ({ ok: true; text: string } | { ok: false; code: string });

const MAX_TOKENS = 200;

/** Asks a model for a line of text: once, without thinking, and within a deadline. */
export function createShortAnswerer(
  client: Client,
  { model, timeoutSeconds }: { model: string; timeoutSeconds: number },
) {
  const provider = { max_retries: 0, max_output_tokens: MAX_TOKENS };
  const chat = createChatModel(client, { model, effort: "none", provider });
  return async ({ system, user }: ShortQuestion, signal?: AbortSignal): Promise<ShortAnswer> => {
    const messages = [
      { role: "system", text: system },
      { role: "user", text: user },
    ] as const;
    const deadline = new Timeout(timeoutSeconds * 1000, signal);
    const reply = await chat
      .complete({ messages, tools: [], signal: deadline.signal })
      .finally(() => deadline.release());
    const isPriced = reply.usage.every(({ costUsd }) => costUsd !== undefined);
    const costUsd = isPriced ? reply.usage.reduce((sum, usage) => sum + (usage.costUsd ?? 0), 0) : undefined;
    if (reply.ok) return { ok: true, text: reply.message.text, costUsd };
    return { ok: false, code: deadline.expired ? "timeout" : reply.code, costUsd };
  };
}
