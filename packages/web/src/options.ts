import * as z from "zod";

export { baseUrlSchema, DEFAULT_BASE_URL } from "@understudy/provider-deepseek/options";
export { storeOptionsSchema } from "@understudy/result-store/options";

export const webOptionsSchema = z.strictObject({
  max_output_chars: z
    .int()
    .min(1024)
    .default(12_000)
    .describe("Most code points of JSON in one reply, escapes and metadata included."),
  read_default_chars: z
    .int()
    .min(1)
    .default(4000)
    .describe("Code points that `read_result` returns when no `limit` is given. Never more than the reply cap."),
  timeout_seconds: z.int().min(1).max(3600).default(30).describe("Deadline of one upstream request, retries included."),
});

export type WebOptions = z.input<typeof webOptionsSchema>;
export type ReplyLimits = Omit<z.output<typeof webOptionsSchema>, "timeout_seconds">;

/** A reply of passages is this long unless `limit` says otherwise. */
export const FOCUSED_REPLY_CHARS = 3000;
/** No smaller reply has room for both its metadata and some text. */
export const SMALLEST_REPLY_CHARS = 400;
