import type { Message, Model, ModelRequest, Usage } from "@understudy/agent-loop";
import type * as z from "zod";
import type { Client } from "../http/client.js";
import { withRetries } from "../http/retry.js";
import { type Effort, pricesSchema, providerOptionsSchema } from "../options.js";
import { costOf } from "../prices/cost.js";
import { attemptChat, type Reply } from "./attempt.js";
import { convertReply } from "./convert-reply.js";
import { adaptDialect, initialDialect } from "./dialect.js";
import { createEncoder } from "./encode-request.js";
import { readUsage } from "./read-usage.js";

const LONGEST_RETRY_AFTER_MS = 120_000;

export interface ChatOptions {
  model: string;
  /** Left out, the endpoint decides; DeepSeek then thinks at `high`. */
  effort?: Effort;
  provider?: z.input<typeof providerOptionsSchema>;
  prices?: z.input<typeof pricesSchema>;
}

/** A message or tool is encoded once, so it must not be changed after it has been sent: make a new one. */
export function createChatModel(client: Client, options: ChatOptions): Model {
  const { model, effort } = options;
  const provider = providerOptionsSchema.parse(options.provider ?? {});
  const prices = pricesSchema.parse(options.prices ?? {});
  const speak = (dialect = initialDialect(model)) => ({
    dialect,
    encode: createEncoder({ model, effort, provider }, dialect),
  });
  let speech = speak();

  async function attempt(request: ModelRequest, billed: Usage[]): Promise<Reply> {
    const { dialect, encode } = speech;
    const startedAt = new Date();
    const { reply, draft } = await attemptChat(client, encode(request), provider.timeout_seconds, request.signal);
    const served = draft.model || model;
    const usage = readUsage(draft.usage, served);
    if (usage) {
      const costUsd = costOf(usage, prices, startedAt);
      billed.push(costUsd === undefined ? usage : { ...usage, costUsd });
    } else if (reply.ok) {
      // An entry without a cost is how the caller learns that a cost limit cannot be kept.
      billed.push({ model: served, promptTokens: 0, completionTokens: 0, cacheHitTokens: 0 });
    }
    const adapted = reply.ok ? undefined : adaptDialect(dialect, reply);
    if (!adapted) return reply;
    speech = speak(adapted);
    return attempt(request, billed);
  }

  return {
    async complete(request) {
      const usage: Usage[] = [];
      const reply = await withRetries(() => attempt(request, usage), {
        signal: request.signal,
        retriesFor: () => provider.max_retries,
        baseDelayMs: provider.retry_base_delay * 1000,
        maxDelayMs: provider.retry_max_delay * 1000,
        longestWaitMs: LONGEST_RETRY_AFTER_MS,
      });
      if (reply.ok) return { ok: true, ...convertReply(reply, request.tools), usage };
      if (reply.code !== "empty_reply" || endsInSilence(request.messages)) return { ...reply, usage };
      // The same prompt can stay empty however often it is sent, so the caller gets one chance to add to it.
      return { ok: true, message: { role: "assistant", text: "", calls: [] }, cutOff: false, usage };
    },
  };
}

function endsInSilence(messages: readonly Message[]): boolean {
  const last = messages.findLast((message) => message.role === "assistant");
  return last?.text === "" && !last.reasoning && last.calls.length === 0;
}
