import { homedir } from "node:os";
import { join } from "node:path";
import type { WebSpec } from "@understudy/web";
import { baseUrlSchema, DEFAULT_BASE_URL, storeOptionsSchema, webOptionsSchema } from "@understudy/web/options";
import * as z from "zod";

export type Environment = Record<string, string | undefined>;
export type Settings = {
  client: Required<WebSpec["client"]>;
  store: z.output<typeof storeOptionsSchema>;
  options: z.output<typeof webOptionsSchema>;
};

/** A variable that holds one of a package's numeric options, with that option's bounds, default and description. */
function digits(option: z.ZodDefault<z.ZodInt>) {
  return z
    .string()
    .regex(/^\d+$/, "must be a whole number, in digits only")
    .transform(Number)
    .pipe(option.unwrap())
    .default(option.parse(undefined))
    .describe(option.description ?? "");
}

export const variablesSchema = z.object({
  DS_API_KEY: z
    .string()
    .optional()
    .describe("The DeepSeek API key. The server starts and lists its tools without one."),
  DEEPSEEK_API_KEY: z.string().optional().describe("Used when `DS_API_KEY` is unset or empty."),
  DS_BASE_URL: baseUrlSchema.default(DEFAULT_BASE_URL).describe("The API's origin, without `/v1`."),
  DS_TIMEOUT_SECONDS: digits(webOptionsSchema.shape.timeout_seconds),
  DS_MAX_OUTPUT_CHARS: digits(webOptionsSchema.shape.max_output_chars),
  DS_READ_DEFAULT_CHARS: digits(webOptionsSchema.shape.read_default_chars),
  DS_ASSIST: z
    .stringbool({ error: "must be on or off" })
    .default(true)
    .describe("`off` keeps the model from helping to choose passages, so that further queries on a page are free."),
  DS_ASSIST_MODEL: webOptionsSchema.shape.assist_model,
  DS_ASSIST_TIMEOUT_SECONDS: digits(webOptionsSchema.shape.assist_timeout_seconds),
  DS_BLOCKED_DOMAINS: webOptionsSchema.shape.blocked_domains.describe(
    "Domains, separated by commas, that are left out of every search and never fetched. Subdomains count.",
  ),
  DS_RESULT_DIR: storeOptionsSchema.shape.folder
    .optional()
    .describe("Absolute path of the archive, not a symbolic link. Default: `~/.deepseek-search-mcp/results`."),
  DS_RESULT_TTL_DAYS: digits(storeOptionsSchema.shape.ttl_days),
  DS_RESULT_MAX_BYTES: digits(storeOptionsSchema.shape.max_bytes),
});

/** Each problem names its variable but not its value, which may be a secret set in the wrong place. */
export function readSettings(env: Environment): { ok: true; settings: Settings } | { ok: false; problems: string[] } {
  const parsed = variablesSchema.safeParse(env);
  if (!parsed.success) return invalid(parsed.error.issues.map(({ path, message }) => `${path.join("")}: ${message}`));
  const variables = parsed.data;
  const cap = variables.DS_MAX_OUTPUT_CHARS;
  if (env.DS_READ_DEFAULT_CHARS !== undefined && variables.DS_READ_DEFAULT_CHARS > cap) {
    return invalid([`DS_READ_DEFAULT_CHARS: must not exceed DS_MAX_OUTPUT_CHARS (${cap})`]);
  }
  const apiKey = variables.DS_API_KEY?.trim() || variables.DEEPSEEK_API_KEY?.trim() || "";
  const settings = {
    client: { baseUrl: variables.DS_BASE_URL, apiKey, env },
    store: {
      folder: variables.DS_RESULT_DIR ?? join(homedir(), ".deepseek-search-mcp", "results"),
      ttl_days: variables.DS_RESULT_TTL_DAYS,
      max_bytes: variables.DS_RESULT_MAX_BYTES,
    },
    options: {
      max_output_chars: cap,
      read_default_chars: Math.min(cap, variables.DS_READ_DEFAULT_CHARS),
      timeout_seconds: variables.DS_TIMEOUT_SECONDS,
      assist: variables.DS_ASSIST,
      assist_model: variables.DS_ASSIST_MODEL,
      assist_timeout_seconds: variables.DS_ASSIST_TIMEOUT_SECONDS,
      blocked_domains: variables.DS_BLOCKED_DOMAINS,
      archive_all: false,
    },
  };
  return { ok: true, settings };
}

function invalid(problems: string[]) {
  return {
    ok: false as const,
    problems: problems.map((problem) => `${problem}. Correct it, or unset it for the default.`),
  };
}
