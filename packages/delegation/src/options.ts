import { loopBudgetsSchema } from "@understudy/agent-loop/options";
import { commandOptionsSchema } from "@understudy/confinement/options";
import { outputLimitsSchema, toolOptionsSchema } from "@understudy/tools/options";
import * as z from "zod";

const budgetsSchema = z.strictObject({
  ...loopBudgetsSchema.shape,
  ...outputLimitsSchema.shape,
  max_parallel_jobs: z.int().min(1).max(256).default(4).describe("Jobs that run at once; the rest queue."),
});

const recordsSchema = z.strictObject({
  retention_days: z.number().positive().default(7).describe("How long the record of an ended job is kept."),
  max_state_bytes: z
    .int()
    .min(1)
    .default(1_073_741_824)
    .describe("Past this total size, the oldest records go first, but none under a day old."),
  max_layer_bytes: z
    .int()
    .min(1)
    .default(10_737_418_240)
    .describe("Past this total size, the mirrors and build caches that were used longest ago go first."),
});

export const delegationOptionsSchema = z.strictObject({
  tools: toolOptionsSchema.prefault({}),
  budgets: budgetsSchema.prefault({}),
  commands: commandOptionsSchema.prefault({}),
  records: recordsSchema.prefault({}),
  debug: z.boolean().default(false).describe("Adds `debug_ledger` to results."),
});

export type DelegationOptions = z.output<typeof delegationOptionsSchema>;
