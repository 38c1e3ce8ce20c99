import { createChatModel } from "../chat/chat-model.js";
import { estimateTokens } from "../chat/usage.js";
import type { Client } from "../http/client.js";
import { Timeout } from "../http/timeout.js";
import { pricesSchema } from "../options.js";
import { costOf } from "../prices/cost.js";

export interface ShortQuestion {
  system: string;
  user: string;
}

/** A failure has a cost too, which is estimated for a late reply. A model without a known price has no `costUsd`. */
export type ShortAnswer = { costUsd: number | undefined } & ({ ok: true; text: string } | { ok: false; code: string });

const MAX_TOKENS = 200;

function promptCost(model: string, prompt: string): number | undefined {
  const usage = {
    model,
    promptTokens: estimateTokens(Buffer.byteLength(prompt)),
    completionTokens: 0,
    cacheHitTokens: 0,
  };
  return costOf(usage, pricesSchema.parse({}), new Date());
}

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
    // A request that is given up on reports no usage, but its prompt may well have been read and billed.
    const isUnreported = deadline.expired && reply.usage.length === 0;
    const costs = isUnreported ? [promptCost(model, system + user)] : reply.usage.map(({ costUsd }) => costUsd);
    const costUsd = costs.every((cost) => cost !== undefined) ? costs.reduce((sum, cost) => sum + cost, 0) : undefined;
    if (reply.ok) return { ok: true, text: reply.message.text, costUsd };
    return { ok: false, code: deadline.expired ? "timeout" : reply.code, costUsd };
  };
}
