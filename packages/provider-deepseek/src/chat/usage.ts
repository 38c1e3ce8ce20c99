import type { Usage } from "@understudy/agent-loop";
import type { Fields } from "@understudy/base";
import { fieldsOf } from "../http/json.js";
import type { Prices } from "../options.js";
import { costOf } from "../prices/cost.js";
import type { Draft } from "./draft.js";

/** DeepSeek's rule of thumb for English. It overstates Chinese by half, which is the safe side for a cost limit. */
export const estimateTokens = (bytes: number): number => Math.ceil(bytes * 0.3);

const amount = (value: unknown): number | undefined =>
  typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : undefined;

const count = (value: unknown): number => (Number.isSafeInteger(value) ? (amount(value) ?? 0) : 0);

/** The tokens that a `usage` object reports, under DeepSeek's names or OpenAI's. Some endpoints fill it with zeros. */
function reportedTokens(usage: Fields): Omit<Usage, "model"> | undefined {
  const promptTokens = count(usage.prompt_tokens);
  if (promptTokens === 0) return undefined;
  const hits = count(usage.prompt_cache_hit_tokens ?? fieldsOf(usage.prompt_tokens_details).cached_tokens);
  const completionTokens = count(usage.completion_tokens);
  return { promptTokens, completionTokens, cacheHitTokens: Math.min(hits, promptTokens) };
}

/** OpenRouter's `cost` is only its fee when the user brings a key of their own. */
function reportedCost({ cost, is_byok, cost_details }: Fields): number | undefined {
  const charged = amount(cost);
  const upstream = is_byok ? (amount(fieldsOf(cost_details).upstream_inference_cost) ?? 0) : 0;
  return charged === undefined ? undefined : charged + upstream;
}

export interface Billing {
  /** The model that was asked for. */
  model: string;
  prices: Prices;
  startedAt: Date;
  /** Set when a whole reply came, which is counted even if the endpoint reports no usage. */
  estimatedPromptTokens?: number;
}

/** What one attempt used. The user's own price comes first, then the endpoint's figure, then the built-in price. */
export function usageOf(draft: Draft, { model, prices, startedAt, estimatedPromptTokens }: Billing): Usage | undefined {
  const report = draft.usage ?? {};
  let tokens = reportedTokens(report);
  if (!tokens && estimatedPromptTokens !== undefined) {
    const { text, reasoning = "", calls } = draft.message();
    const written = Buffer.byteLength(text + reasoning + calls.map((call) => call.name + call.arguments).join(""));
    const completionTokens = estimateTokens(written);
    tokens = { promptTokens: estimatedPromptTokens, completionTokens, cacheHitTokens: 0, estimated: true };
  }
  if (!tokens) return undefined;
  const usage = { model: draft.model || model, ...tokens };
  const ownPrice = [usage.model, model].find((name) => Object.hasOwn(prices.models, name));
  const costUsd = ownPrice
    ? costOf({ ...usage, model: ownPrice }, prices, startedAt)
    : (reportedCost(report) ?? costOf(usage, prices, startedAt));
  return costUsd === undefined ? usage : { ...usage, costUsd };
}
