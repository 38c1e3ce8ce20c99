import { DEFAULT_MODEL, modelNameSchema } from "@understudy/provider-deepseek/options";
import * as z from "zod";
import { excludedDomainsSchema } from "./arguments/domains.js";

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
  assist: z
    .boolean()
    .default(true)
    .describe("Whether a model helps to choose passages when word matching is not decisive. It is billed."),
  assist_model: modelNameSchema.default(DEFAULT_MODEL).describe("The model that helps."),
  assist_timeout_seconds: z
    .int()
    .min(1)
    .max(60)
    .default(5)
    .describe("Deadline of one request to that model. After it, word matching stands."),
  blocked_domains: excludedDomainsSchema
    .default([])
    .describe("Domains, with their subdomains, that are left out of every search and never fetched."),
  archive_all: z
    .boolean()
    .default(false)
    .describe("Archives even an answer that fits its reply, so that the next process need not pay for it again."),
});

export type WebOptions = z.input<typeof webOptionsSchema>;
export type ReplyLimits = Pick<z.output<typeof webOptionsSchema>, "max_output_chars" | "read_default_chars">;

/** A reply of passages is this long unless `limit` says otherwise. */
export const FOCUSED_REPLY_CHARS = 3000;
/** The same for passages from several pages, each of which brings its URL. */
export const SEARCH_ANSWER_CHARS = 4000;
/** No smaller reply has room for both its metadata and some text. */
export const SMALLEST_REPLY_CHARS = 400;
/** Upstream's limit on a search query, in code points. */
export const SEARCH_QUERY_CHARS = 128;
