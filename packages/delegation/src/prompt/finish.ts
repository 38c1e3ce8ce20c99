import type { Tool } from "@understudy/agent-loop";
import { type Report, reportSchema } from "../schema/report.js";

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
