import { isIP } from "node:net";
import { resultIdSchema } from "@understudy/result-store/options";
import { countCodePoints } from "@understudy/result-store/text";
import * as z from "zod";
import { withAliases } from "./arguments/aliases.js";
import { excludedDomainsSchema, includedDomainsSchema } from "./arguments/domains.js";
import { openingWords } from "./arguments/opening-words.js";
import { FOCUSED_REPLY_CHARS, type ReplyLimits, SEARCH_QUERY_CHARS } from "./options.js";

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

const QUERY_ALIASES = ["prompt", "question", "objective", "q"];
const LIMIT_ALIASES = ["max_length", "max_chars", "max_characters"];
const ASK = "The question, plus synonyms and likely identifiers; or just a phrase or identifier.";

const refresh = z.boolean().default(false).describe("Bypass the 10-minute cache.");

export const searchInputSchema = withAliases(
  {
    query: text(SEARCH_QUERY_CHARS)
      .refine((query) => query.trim() !== "", "must not be blank")
      .describe('Keywords. Operators: -word, "phrase", after:YYYY-MM-DD, before:YYYY-MM-DD. No parentheses.'),
    question: text(MAX_QUERY_CHARS).optional().describe("Return the passages that answer this, from all the pages."),
    include_domains: includedDomainsSchema.optional().describe("Only these, e.g. python.org."),
    exclude_domains: excludedDomainsSchema.optional().describe("Never these."),
    count: z.int().min(1).max(50).default(10).describe("Results wanted."),
    ori_question: text(SEARCH_QUERY_CHARS).optional().describe("The user's own words; may improve ranking."),
    localization: z
      .string()
      .refine((address) => address === "" || isIP(address) > 0, "must be an IP address, not a language or country code")
      .optional()
      .describe("An IP address whose region to favour."),
    need_content: z.boolean().default(false).describe("Also save the pages' text, for read_result."),
    refresh,
  },
  {
    query: ["q", "search_query", "search_term", "keywords"],
    question: ["prompt", "objective"],
    include_domains: ["allowed_domains", "domains", "sites", "site"],
    exclude_domains: ["blocked_domains", "excluded_domains"],
    count: ["max_results", "num_results", "num", "top_k", "limit"],
    need_content: ["include_raw_content", "include_content"],
  },
  // A question alone is its own query.
  (input) =>
    !input.query && typeof input.question === "string"
      ? { ...input, query: openingWords(input.question.trim(), SEARCH_QUERY_CHARS) }
      : input,
);

export function fetchInputSchema({ max_output_chars }: ReplyLimits) {
  return withAliases(
    {
      url: text(8192)
        .refine(isFetchable, "must start with http:// or https:// and hold no user name or password")
        .describe("An http(s) URL. A #fragment opens that section."),
      query: text(MAX_QUERY_CHARS).optional().describe(ASK),
      limit: z
        .int()
        .min(1)
        .optional()
        .describe(`Reply size in characters, up to ${max_output_chars}. Default with query: ${FOCUSED_REPLY_CHARS}.`),
      refresh,
    },
    { url: ["uri", "link"], query: QUERY_ALIASES, limit: LIMIT_ALIASES },
  );
}

export function readInputSchema({ max_output_chars, read_default_chars }: ReplyLimits) {
  return withAliases(
    {
      result_id: resultIdSchema.describe("From _result in an earlier reply."),
      query: text(MAX_QUERY_CHARS).optional().describe(ASK),
      find: text(200).optional().describe("Count and show matches of this literal text."),
      section: text(400).optional().describe("A heading, or an entry such as os.stat or --retry."),
      offset: z.int().min(0).default(0).describe("Any offset or next_offset from a reply."),
      limit: z
        .int()
        .min(1)
        .max(max_output_chars)
        .optional()
        .describe(`Characters. Default ${read_default_chars}; with query, ${FOCUSED_REPLY_CHARS}.`),
    },
    {
      result_id: ["id"],
      query: QUERY_ALIASES,
      section: ["heading", "entry"],
      offset: ["start_index"],
      limit: LIMIT_ALIASES,
    },
  );
}

const archivedSchema = z.object({
  truncated: z.boolean(),
  result_id: z.string(),
  total_chars: z.int(),
  created_at: z.string(),
  expires_at: z.string(),
});

/** Hosts are not shown the members, which explain themselves and would be listed four times. */
const excerptsSchema = z.array(
  z
    .object({
      text: z.string(),
      heading: z.string(),
      entry: z.string().optional(),
      offset: z.int(),
      url: z.string().optional(),
      table_header: z.string().optional(),
      code_continues: z.enum(["before", "after", "both"]).optional(),
    })
    .meta({ properties: undefined, required: undefined }),
);

const assistSchema = z.object({ model: z.string(), cost_usd: z.number().optional() });

const passageFields = {
  passages: excerptsSchema.optional(),
  note: z.string().optional(),
  assist: assistSchema.optional(),
};

const passageAndOutlineFields = {
  ...passageFields,
  outline: z.array(z.object({ heading: z.string(), level: z.int(), offset: z.int() })).optional(),
  total_headings: z.int().optional(),
};

export const searchOutputSchema = z.object({
  results: z.array(z.object({ title: z.string(), url: z.string(), summary: z.string(), date: z.string().optional() })),
  ...passageFields,
  _result: archivedSchema.extend({ total_results: z.int(), shown_results: z.int() }).optional(),
});

export const fetchOutputSchema = z.object({
  title: z.string(),
  content: z.string().optional(),
  ...passageAndOutlineFields,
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
  ...passageAndOutlineFields,
  matches: excerptsSchema.optional(),
  total_matches: z.int().optional(),
});

export type SearchInput = z.output<typeof searchInputSchema>;
export type FetchInput = z.output<ReturnType<typeof fetchInputSchema>>;
export type ReadInput = z.output<ReturnType<typeof readInputSchema>>;
export type Assist = z.output<typeof assistSchema>;
export type Archived = z.output<typeof archivedSchema>;
export type SearchOutput = z.output<typeof searchOutputSchema>;
export type FetchOutput = z.output<typeof fetchOutputSchema>;
export type ReadOutput = z.output<typeof readOutputSchema>;
