import { requestSchema, viewSchema } from "@understudy/delegation/schemas";
import { effortSchema, modelNameSchema } from "@understudy/provider-deepseek/options";
import * as z from "zod";

const wait_seconds = z
  .number()
  .min(0)
  .max(86_400)
  .optional()
  .describe("Longest wait for the job to end; 0 returns at once. Default: as long as your client allows.");

const isModelName = (name: string | undefined) => !name || modelNameSchema.safeParse(name).success;

export const delegateSchema = requestSchema.extend({
  model: requestSchema.shape.model.refine(isModelName, "is not a model name"),
  escalate_to: requestSchema.shape.escalate_to.refine(isModelName, "is not a model name"),
  effort: effortSchema
    .optional()
    .describe("How much the worker thinks: low for mechanical work, max for hard. Default high."),
  wait_seconds,
});

export const jobSchema = viewSchema.extend({
  wait_seconds: wait_seconds.describe("As in delegate_to_deepseek. Default for diff and log: 0."),
});
