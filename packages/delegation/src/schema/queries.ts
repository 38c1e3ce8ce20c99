import * as z from "zod";
import type { JobResult } from "./result.js";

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
  paths: z.array(z.string()).optional().describe("Limits undo or redo to these."),
});

export type ActionRequest = z.output<typeof actionSchema>;

export interface ActionReport {
  job_id: string;
  message: string;
  state?: JobResult["state"];
  restored?: string[];
  applied?: string[];
  /** Edited by someone else since, and left untouched. */
  conflicts?: string[];
  /** In a record of format 1: perhaps not the job's work. */
  skipped?: string[];
  not_undoable?: string[];
}
