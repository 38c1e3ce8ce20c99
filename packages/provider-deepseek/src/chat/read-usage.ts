import type { Usage } from "@understudy/agent-loop";
import { type Fields, fieldsOf } from "../http/json.js";

/** The tokens that a `usage` object reports, under DeepSeek's names or OpenAI's. */
export function readUsage(usage: Fields | undefined, model: string): Usage | undefined {
  if (typeof usage?.prompt_tokens !== "number") return undefined;
  const promptTokens = count(usage.prompt_tokens);
  const hits = count(usage.prompt_cache_hit_tokens ?? fieldsOf(usage.prompt_tokens_details).cached_tokens);
  const completionTokens = count(usage.completion_tokens);
  return { model, promptTokens, completionTokens, cacheHitTokens: Math.min(hits, promptTokens) };
}

function count(value: unknown): number {
  return typeof value === "number" && Number.isSafeInteger(value) && value > 0 ? value : 0;
}
