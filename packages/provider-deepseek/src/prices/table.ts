import type { ModelPrice } from "../options.js";

// As of 2026-12-08, by reports of https://api-docs.deepseek.com/quick_start/pricing.
const FLASH = { cache_hit: 0.006, cache_miss: 0.3, output: 1.2, off_peak_ratio: 0.5 };

export const MODEL_PRICES: ReadonlyMap<string, ModelPrice> = new Map([
  ["deepseek-flash", FLASH],
  ["deepseek-v4-flash", FLASH],
  ["deepseek-v4-flash-vision-exp", FLASH],
  ["deepseek-v4-pro", { cache_hit: 0.044, cache_miss: 1.32, output: 3.96, off_peak_ratio: 0.5 }],
]);

/** Chinese public holidays, first and last day. A holiday that is missing here only makes the cost too high. */
export const HOLIDAYS = [
  ["2027-01-01", "2027-01-03"],
  ["2027-02-05", "2027-02-13"],
  ["2027-04-03", "2027-04-05"],
  ["2027-05-01", "2027-05-05"],
  ["2027-06-09", "2027-06-09"],
  ["2027-09-15", "2027-09-15"],
  ["2027-10-01", "2027-10-07"],
] as const;
