import type { Usage } from "@understudy/agent-loop";
import type { ModelPrice, Prices } from "../options.js";
import { HOLIDAYS, MODEL_PRICES } from "./table.js";

const BEIJING_OFFSET_MS = 8 * 3_600_000;

function priceOf(model: string, prices: Prices): ModelPrice | undefined {
  return Object.hasOwn(prices.models, model) ? prices.models[model] : MODEL_PRICES.get(model);
}

/** US dollars for a request made at `time`, or nothing when the model has no price. */
export function costOf(usage: Usage, prices: Prices, time: Date): number | undefined {
  const price = priceOf(usage.model, prices);
  if (!price) return undefined;
  const { promptTokens, cacheHitTokens, completionTokens } = usage;
  const input = cacheHitTokens * price.cache_hit + (promptTokens - cacheHitTokens) * price.cache_miss;
  return ((input + completionTokens * price.output) * (isPeak(time, prices) ? 1 : price.off_peak_ratio)) / 1e6;
}

function isPeak(time: Date, prices: Prices): boolean {
  const hour = time.getUTCHours() + time.getUTCMinutes() / 60;
  if (!prices.peak_hours_utc.some(([from, to]) => hour >= from && hour < to)) return false;
  const beijing = new Date(time.getTime() + BEIJING_OFFSET_MS);
  const day = beijing.toISOString().slice(0, 10);
  const weekend = beijing.getUTCDay() === 0 || beijing.getUTCDay() === 6;
  const holiday = HOLIDAYS.some(([first, last]) => day >= first && day <= last) || prices.extra_holidays.includes(day);
  return !weekend && !holiday;
}
