import * as z from "zod";

const texts = z.array(z.string());

export const analysisSchema = z.object({
  important_files: texts,
  architecture_notes: texts,
  dependencies: texts,
  suggested_scope: texts,
  risks: texts,
});

const spendSchema = z.object({
  turns: z.number(),
  tool_calls: z.number(),
  prompt_tokens: z.number(),
  completion_tokens: z.number(),
  cache_hit_tokens: z.number(),
  cost_usd: z.number().optional(),
  unpriced_tokens: z.number().optional(),
});

const checkSchema = z.object({
  argv: texts,
  exit_code: z.number().nullable(),
  exit_code_before: z.number().nullable().optional(),
  summary: z.string(),
});

const statusSchema = z.enum(["completed", "partial", "blocked", "failed", "budget_exceeded", "cancelled", "disabled"]);

/** Also the stored form of a result. The order of the fields is the order in which the host reads them. */
export const resultSchema = z.object({
  status: statusSchema.describe("The server's verdict."),
  reason: z.string().optional().describe("Why, for every status but `completed`."),
  summary: z.string().describe("The worker's report."),
  job_id: z.string().optional().describe("Absent when the request was refused before it became a job."),
  workspace: z.string().describe("The folder that the paths are relative to."),
  state: z
    .enum(["unapplied", "applied", "discarded", "undone", "partly_undone"])
    .optional()
    .describe("What became of the changes. Absent while they stand in place as the job left them."),
  changed_files: texts.describe("Existing files that the job changed, as found on disk."),
  created_files: texts.describe("Files that the job created."),
  deleted_files: texts.describe("Files that the job deleted."),
  changed_by_commands: texts.describe("Those of the above that one of the worker's commands changed."),
  not_undoable: texts.optional().describe("Changed files whose old bytes could not be saved."),
  inspected_files: texts.describe("Files that the worker read and left unchanged."),
  cited_lines: z
    .array(z.object({ at: z.string(), text: z.string() }))
    .optional()
    .describe("For an answer: the `text` on disk `at` each `path:line` that it cites, read by the server."),
  verification: z
    .array(checkSchema)
    .describe(
      "Each check's `argv`, `exit_code` on the final tree, `exit_code_before` the worker started, and `summary`. " +
        "A null exit code means stopped or not run.",
    ),
  attempts: texts.optional().describe("With `attempts` above 1: a line for each try."),
  review: z.string().optional().describe("With `review`: how many points were met. The others are in `warnings`."),
  warnings: texts.describe("What the server wants you to look at."),
  unresolved: texts.describe("What the worker left open."),
  assumptions: texts.describe("What the worker assumed."),
  analysis: analysisSchema
    .optional()
    .describe("On request: `important_files`, `architecture_notes`, `dependencies`, `suggested_scope`, `risks`."),
  diff_stat: z.string().describe("Changed lines by file or, past 20 files, by folder."),
  diff: z.string().optional().describe("The whole diff, when it is under 3,000 characters."),
  diff_samples: z.string().optional().describe("In place of `diff`: one example of each kind of edit."),
  metrics: spendSchema
    .extend({
      duration_seconds: z.number(),
      files_read: z.number(),
      files_changed: z.number(),
      compactions: z.number(),
    })
    .describe(
      "This job's turns, calls, tokens, time and `cost_usd`. A model without a price counts `unpriced_tokens`.",
    ),
  session_usage: spendSchema
    .extend({ delegations: z.number(), total_tokens: z.number(), since: z.literal("server start") })
    .describe("Totals of the server process that ran the job, this job included."),
  model: z.string().describe("The model that was asked."),
  confinement: z
    .string()
    .describe("`bubblewrap`, `landlock`, `seatbelt`, `none`, or `unavailable` when Run is withheld."),
  debug_ledger: texts.optional().describe("One line for each tool call, with the `debug` setting."),
  omitted: z
    .record(z.string(), z.number())
    .optional()
    .describe("For each field cut to fit, how many entries or characters are missing. The `log` view has them all."),
});

export type JobResult = z.output<typeof resultSchema>;
export type JobStatus = JobResult["status"];
export type CheckReport = z.output<typeof checkSchema>;
export type Spend = z.output<typeof spendSchema>;
