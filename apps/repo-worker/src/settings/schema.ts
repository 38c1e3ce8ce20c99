import { isAbsolute } from "node:path";
import { delegationOptionsSchema } from "@understudy/delegation/options";
import { LOG_LEVELS } from "@understudy/mcp-kit/logger";
import {
  baseUrlSchema,
  DEFAULT_BASE_URL,
  DEFAULT_MODEL,
  effortSchema,
  modelNameSchema,
  pricesSchema,
  providerOptionsSchema,
} from "@understudy/provider-deepseek/options";
import * as z from "zod";

/** A relative path would depend on where the host happened to start the server. */
const absolutePath = z.string().refine(isAbsolute, "must be an absolute path (~ is not expanded)");

const loggingSchema = z.strictObject({
  level: z
    .preprocess(
      (level) =>
        String(level)
          .toUpperCase()
          .replace(/^WARN$/, "WARNING"),
      z.enum(LOG_LEVELS),
    )
    .default("INFO")
    .describe("The least severe records to write."),
  file: absolutePath.optional().describe("Write the log here in place of stderr."),
  log_task_text: z.boolean().default(false).describe("Add each job's objective to the log."),
});

export const settingsSchema = z.strictObject({
  model: modelNameSchema.default(DEFAULT_MODEL).describe("The model for a request that names none."),
  allowed_models: z.array(modelNameSchema).default([]).describe("The models that a request may name. Empty for any."),
  effort: effortSchema.optional().describe("How much the model thinks. Unset, DeepSeek uses `high`."),
  base_url: baseUrlSchema.default(DEFAULT_BASE_URL).describe("DeepSeek, or another OpenAI-compatible endpoint."),
  api_key: z.string().optional().describe("The key itself. In the file it draws a warning."),
  api_key_env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, "must be the name of a variable, not the key itself")
    .optional()
    .describe("The name of another variable that holds the key."),
  workspace: absolutePath.optional().describe("Pins the project root, which is otherwise discovered."),
  state_dir: absolutePath.optional().describe("Where job records go. Default: the platform's state folder."),
  ...delegationOptionsSchema.shape,
  provider: providerOptionsSchema.prefault({}),
  prices: pricesSchema.prefault({}),
  logging: loggingSchema.prefault({}),
});

export type Settings = z.output<typeof settingsSchema>;
