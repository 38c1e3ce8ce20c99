import * as z from "zod";

export const viewSchema = z.strictObject({
  job_id: z.string().optional().describe("Leave out to list this workspace's recent jobs."),
  view: z
    .enum(["result", "diff", "log"])
    .optional()
    .describe("result (default), diff, or log (tool calls, check output, and the result uncut)."),
  path: z.string().optional().describe("Limits the diff to one file or folder."),
  offset: z.int().min(0).optional().describe("next_offset of the previous page of diff or log."),
});

export const actionSchema = z.strictObject({
  job_id: z.string().describe("The job to act on."),
  action: z.enum(["cancel", "undo", "redo", "apply", "discard"]).describe("What to do."),
  paths: z
    .array(z.string())
    .optional()
    .describe("Limits undo or redo to these. A file that a command changed outside scope is restored only when named."),
});

export type ActionRequest = z.output<typeof actionSchema>;
