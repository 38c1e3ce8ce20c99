import * as z from "zod";

export const DEFAULT_MODEL = "deepseek-flash";
export const DEFAULT_BASE_URL = "https://api.deepseek.com";

/** Names that DeepSeek has withdrawn, each with its successor. Some still answer, but none can be relied on. */
export const RETIRED_MODELS: ReadonlyMap<string, string> = new Map([
  ["deepseek-chat", DEFAULT_MODEL],
  ["deepseek-reasoner", DEFAULT_MODEL],
  ["deepseek-v4-flash", DEFAULT_MODEL],
  ["deepseek-v4-flash-vision-exp", DEFAULT_MODEL],
]);

export const modelNameSchema = z
  .string()
  .regex(/^[\w@][\w.:/@+-]{0,199}$/, "must be a model name such as deepseek-flash: letters, digits and . _ : / @ + -");

export const baseUrlSchema = z.string().refine((text) => {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) return false;
  const { username, password } = new URL(text);
  return username === "" && password === "";
}, `must be an http or https URL without a user name or password, such as ${DEFAULT_BASE_URL}`);

export const effortSchema = z.enum(["none", "low", "high", "max"]);

const seconds = z.number().max(86_400);

export const providerOptionsSchema = z.strictObject({
  timeout_seconds: seconds.positive().default(120).describe("Longest wait for the next token of a reply."),
  max_retries: z.int().min(0).max(100).default(3).describe("Retries of a model request that may yet succeed."),
  retry_base_delay: seconds.min(0).default(0.5).describe("Seconds before the first retry; it doubles, with jitter."),
  retry_max_delay: seconds
    .min(0)
    .default(8)
    .describe("Most seconds between retries, unless the service asks for more."),
  temperature: z.number().min(0).max(2).default(0).describe("Sampling temperature. DeepSeek ignores it when thinking."),
  max_output_tokens: z
    .int()
    .min(1)
    .max(393_216)
    .optional()
    .describe(
      "Cap on one reply, thinking included. Unset, it follows `effort`: 8,192 at `none`, 131,072 at `max`, otherwise 65,536.",
    ),
});

const modelPriceSchema = z.strictObject({
  cache_hit: z.number().min(0).describe("US dollars for a million input tokens that hit the cache, at peak."),
  cache_miss: z.number().min(0).describe("US dollars for a million other input tokens, at peak."),
  output: z.number().min(0).describe("US dollars for a million output tokens, at peak."),
  off_peak_ratio: z.number().min(0).default(1).describe("What the prices are multiplied by outside peak hours."),
});

const hour = z.number().min(0).max(24);

export const pricesSchema = z.strictObject({
  models: z
    .record(z.string(), modelPriceSchema)
    .default({})
    .describe(
      "Prices that add to or replace the built-in ones, by the model name in the reply or the request: `cache_hit`, `cache_miss` and `output` in US dollars per million tokens, and an optional `off_peak_ratio`.",
    ),
  peak_hours_utc: z
    .array(z.tuple([hour, hour]).refine(([from, to]) => from < to, "must be [from, to] with from before to"))
    .default([
      [1, 4],
      [6, 10],
    ])
    .describe("Peak hours from Monday to Friday, as `[from, to]` pairs in UTC."),
  extra_holidays: z
    .array(z.iso.date())
    .default([])
    .describe("Days without peak hours (`YYYY-MM-DD` in Beijing), beside the built-in Chinese public holidays."),
});

export type Effort = z.output<typeof effortSchema>;
export type ProviderOptions = z.output<typeof providerOptionsSchema>;
export type ModelPrice = z.output<typeof modelPriceSchema>;
export type Prices = z.output<typeof pricesSchema>;
