import * as z from "zod";

export const loopBudgetsSchema = z.strictObject({
  max_turns: z.int().min(1).default(100).describe("Model turns in one job."),
  max_tool_calls: z.int().min(1).default(300).describe("Tool calls in one job."),
  max_wall_seconds: z.number().positive().max(86_400).default(1800).describe("Wall-clock time of one job."),
  max_cost_usd: z.number().positive().default(1).describe("Cost of one job, in US dollars."),
  max_context_tokens: z.int().min(1000).default(200_000).describe("Estimated size of the active context."),
  compaction_threshold_ratio: z
    .number()
    .gt(0)
    .max(1)
    .default(0.7)
    .describe("The share of `max_context_tokens` at which old turns are compacted."),
});

export type LoopBudgets = z.output<typeof loopBudgetsSchema>;
