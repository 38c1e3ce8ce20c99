import { expect, test } from "vitest";
import { costOf } from "../../src/index.js";
import { pricesSchema } from "../../src/options.js";

const usage = { model: "deepseek-flash", promptTokens: 3e6, cacheHitTokens: 2e6, completionTokens: 1e6 };
const PEAK = 2 * 0.006 + 0.3 + 1.2;
const MONDAY = "2027-01-04";
const cost = (time, prices = {}, model = usage.model) =>
  costOf({ ...usage, model }, pricesSchema.parse(prices), new Date(`${time}Z`));

test.each([
  [`${MONDAY}T00:59:59`, 0.5],
  [`${MONDAY}T01:00:00`, 1],
  [`${MONDAY}T03:59:59`, 1],
  [`${MONDAY}T04:00:00`, 0.5],
  [`${MONDAY}T06:00:00`, 1],
  [`${MONDAY}T10:00:00`, 0.5],
  ["2027-01-09T02:00:00", 0.5],
  ["2027-01-10T02:00:00", 0.5],
  ["2027-10-07T02:00:00", 0.5],
  ["2027-10-08T02:00:00", 1],
])("at %s the price is %d of the peak", (time, share) => {
  expect(cost(time)).toBeCloseTo(PEAK * share, 9);
});

test("each model has its own price, and an unknown one has none", () => {
  expect(cost(`${MONDAY}T02:00`, {}, "deepseek-v4-pro")).toBeCloseTo(2 * 0.044 + 1.32 + 3.96, 9);
  for (const model of ["other", "constructor"]) expect(cost(`${MONDAY}T02:00`, {}, model)).toBeUndefined();
});

test("prices, hours and holidays can be overridden", () => {
  const models = { "deepseek-flash": { cache_hit: 1, cache_miss: 10, output: 100 } };
  expect(cost(`${MONDAY}T12:00`, { models })).toBe(112);
  expect(cost(`${MONDAY}T12:00`, { peak_hours_utc: [[11.5, 13]] })).toBeCloseTo(PEAK, 9);
  expect(cost(`${MONDAY}T02:00`, { extra_holidays: [MONDAY] })).toBeCloseTo(PEAK / 2, 9);
});
