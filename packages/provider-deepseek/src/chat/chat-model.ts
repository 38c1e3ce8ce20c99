import type { Message, Model, ModelRequest, Usage } from "@understudy/agent-loop";
import type * as z from "zod";
import type { Client } from "../http/client.js";
import { withRetries } from "../http/retry.js";
import { type Effort, pricesSchema, providerOptionsSchema } from "../options.js";
import { type AttemptOutcome, attemptChat } from "./attempt.js";
import { convertReply } from "./convert-reply.js";
import { adaptDialect, type Dialect, initialDialect } from "./dialect.js";
import { createEncoder } from "./encode-request.js";
import { estimateTokens, usageOf } from "./usage.js";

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
  const speak = (dialect: Dialect) => ({ dialect, encode: createEncoder(model, dialect) });
  let accepted = speak(initialDialect(model, effort, provider));

  /** Adapts to each refusal and asks again. An adaptation is kept only once the endpoint has taken it. */
  async function attempt(request: ModelRequest, billed: Usage[], speech = accepted): Promise<AttemptOutcome> {
    const body = speech.encode(request);
    const promptTokens = estimateTokens(body.length);
    const startedAt = new Date();
    const { reply, draft } = await attemptChat(client, body, provider.timeout_seconds, request.signal);
    const answered = reply.ok || draft.progress > 0;
    const usage = usageOf(draft, {
      model,
      prices,
      startedAt,
      ...(reply.ok && { estimatedPromptTokens: promptTokens }),
    });
    if (usage) billed.push(usage);
    if (answered) accepted = speech;
    const adapted = reply.ok || answered ? undefined : adaptDialect(speech.dialect, reply, promptTokens);
    return adapted ? attempt(request, billed, speak(adapted)) : reply;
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
      if (reply.code !== "empty_reply" || endsInSilence(request.messages))
        return { ...client.mentionProxy(reply), usage };
      // The same prompt can stay empty however often it is sent, so the caller gets one chance to add to it.
      return { ok: true, message: { role: "assistant", text: "", calls: [] }, cutOff: false, usage };
    },
  };
}

function endsInSilence(messages: readonly Message[]): boolean {
  const last = messages.findLast((message) => message.role === "assistant");
  return last?.text === "" && !last.reasoning && last.calls.length === 0;
}
