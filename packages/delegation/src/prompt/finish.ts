import type { Tool } from "@understudy/agent-loop";
import * as z from "zod";
import { analysisSchema } from "../schema/result.js";

const reportSchema = z.object({
  status: z.enum(["completed", "partial", "blocked"]),
  summary: z.string().trim().min(1),
  unresolved: z.array(z.string()).optional(),
  assumptions: z.array(z.string()).optional(),
  analysis: analysisSchema.partial().optional(),
});

export type Report = z.output<typeof reportSchema>;

export const finishTool: Tool<Report, Report> = {
  name: "Finish",
  description: "End the job with your report. Give analysis only if asked.",
  inputSchema: reportSchema,
  readOnly: false,
  aliases: {
    names: ["attempt_completion", "final_answer", "task_complete", "done"],
    fields: { summary: ["result", "message", "answer"] },
  },
  describe: ({ status }) => status,
  execute: async (report) => ({ text: "Report received.", data: report }),
};
