import { isIP } from "node:net";
import { resultIdSchema } from "@understudy/result-store/options";
import { countCodePoints } from "@understudy/result-store/text";
import * as z from "zod";
import { FOCUSED_REPLY_CHARS, type ReplyLimits } from "./options.js";

/** Upstream counts code points, as JSON Schema does. */
function text(maxLength: number) {
  const fits = (value: string) => value.length <= 2 * maxLength && countCodePoints(value) <= maxLength;
  return z
    .string()
    .refine(fits, { error: `must be at most ${maxLength} characters`, abort: true })
    .meta({ maxLength });
}

function isFetchable(url: string): boolean {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return false;
  const { username, password } = new URL(url);
  return username === "" && password === "";
}

const MAX_QUERY_CHARS = 1000;

export const searchInputSchema = z.object({
  query: text(128)
    .refine((query) => query.trim() !== "", "must not be blank")
    .describe(
      'Keywords, at most 128 characters. Operators: site:a.com, -site:a.com, -word, "phrase", after:YYYY-MM-DD, before:YYYY-MM-DD. No parentheses.',
    ),
  count: z.int().min(1).max(50).default(10).describe("Results wanted, 1-50. Default 10."),
  ori_question: text(128).optional().describe("The user's own question, at most 128 characters; may improve ranking."),
  localization: z
    .string()
    .refine((address) => address === "" || isIP(address) > 0, "must be an IP address, not a language or country code")
    .optional()
    .describe("An IP address whose region local results should favour."),
  need_content: z.boolean().default(false).describe("Also save the pages' text, to query with read_result."),
  refresh: z.boolean().default(false).describe("Bypass the 10-minute cache."),
});

export function fetchInputSchema({ max_output_chars }: ReplyLimits) {
  return z.object({
    url: text(8192)
      .refine(isFetchable, "must start with http:// or https:// and hold no user name or password")
      .describe("An http(s) URL."),
    query: text(MAX_QUERY_CHARS).optional().describe("A question, phrase or identifier, in the page's language."),
    limit: z
      .int()
      .min(1)
      .optional()
      .describe(`Reply size in characters, up to ${max_output_chars}. Default with query: ${FOCUSED_REPLY_CHARS}.`),
    refresh: z.boolean().default(false).describe("Bypass the 10-minute cache."),
  });
}

export function readInputSchema({ max_output_chars, read_default_chars }: ReplyLimits) {
  return z.object({
    result_id: resultIdSchema.describe("From _result in an earlier reply."),
    query: text(MAX_QUERY_CHARS).optional().describe("Return the passages that best answer this."),
    find: text(200).optional().describe("Count and show matches of this literal text, ignoring case."),
    section: text(400).optional().describe("Return the text under this heading."),
    offset: z.int().min(0).default(0).describe("Where to start: any offset or next_offset from a reply. Default 0."),
    limit: z
      .int()
      .min(1)
      .max(max_output_chars)
      .optional()
      .describe(
        `Characters, up to ${max_output_chars}. Default ${read_default_chars}; with query, ${FOCUSED_REPLY_CHARS}.`,
      ),
  });
}

const archivedSchema = z.object({
  truncated: z.boolean(),
  result_id: z.string(),
  total_chars: z.int(),
  created_at: z.string(),
  expires_at: z.string(),
});

const excerptsSchema = z.array(
  z.object({ text: z.string(), heading: z.string(), offset: z.int(), url: z.string().optional() }),
);

const focusFields = {
  passages: excerptsSchema.optional(),
  note: z.string().optional(),
  outline: z.array(z.object({ heading: z.string(), level: z.int(), offset: z.int() })).optional(),
  total_headings: z.int().optional(),
};

export const searchOutputSchema = z.object({
  results: z.array(z.object({ title: z.string(), url: z.string(), summary: z.string(), date: z.string().optional() })),
  _result: archivedSchema.extend({ total_results: z.int(), shown_results: z.int() }).optional(),
});

export const fetchOutputSchema = z.object({
  title: z.string(),
  content: z.string().optional(),
  ...focusFields,
  _result: archivedSchema.optional(),
});

export const readOutputSchema = z.object({
  result_id: z.string(),
  heading: z.string().optional(),
  url: z.string().optional(),
  text: z.string().optional(),
  offset: z.int().optional(),
  returned_chars: z.int().optional(),
  total_chars: z.int().optional(),
  next_offset: z.int().nullable().optional(),
  eof: z.boolean().optional(),
  ...focusFields,
  matches: excerptsSchema.optional(),
  total_matches: z.int().optional(),
});

export type SearchInput = z.output<typeof searchInputSchema>;
export type FetchInput = z.output<ReturnType<typeof fetchInputSchema>>;
export type ReadInput = z.output<ReturnType<typeof readInputSchema>>;
export type Archived = z.output<typeof archivedSchema>;
export type SearchOutput = z.output<typeof searchOutputSchema>;
export type FetchOutput = z.output<typeof fetchOutputSchema>;
export type ReadOutput = z.output<typeof readOutputSchema>;
