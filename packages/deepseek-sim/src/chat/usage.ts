import type { Reply } from "./reply.js";

/** Stands in for the tokenizer: between the real rates for source code (about 4.5) and JSON (about 2.8). */
export const BYTES_PER_TOKEN = 4;

export interface WireUsage {
  prompt_tokens: number;
  completion_tokens: number;
  total_tokens: number;
  prompt_tokens_details: { cached_tokens: number };
  completion_tokens_details?: { reasoning_tokens: number };
  prompt_cache_hit_tokens: number;
  prompt_cache_miss_tokens: number;
}

export function countTokens(text: string | Buffer): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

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
