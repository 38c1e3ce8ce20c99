import type { WireUsage } from "../record.js";
import type { Reply } from "./reply.js";
import { countTokens } from "./tokens.js";

export function usageOf(reply: Reply, promptTokens: number, hitTokens: number): WireUsage {
  const reasoningTokens = countTokens(reply.reasoning ?? "");
  const completionTokens = reply.calls.reduce(
    (sum, call) => sum + countTokens(call.function.name) + countTokens(call.function.arguments),
    reasoningTokens + countTokens(reply.text),
  );
  return {
    prompt_tokens: promptTokens,
    completion_tokens: completionTokens,
    total_tokens: promptTokens + completionTokens,
    prompt_tokens_details: { cached_tokens: hitTokens },
    ...(reply.reasoning !== undefined && { completion_tokens_details: { reasoning_tokens: reasoningTokens } }),
    prompt_cache_hit_tokens: hitTokens,
    prompt_cache_miss_tokens: promptTokens - hitTokens,
  };
}
