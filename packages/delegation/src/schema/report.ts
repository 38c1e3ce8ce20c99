import * as z from "zod";
import { analysisSchema } from "./result.js";

/** What the worker says at its end. */
export const reportSchema = z.object({
  status: z.enum(["completed", "partial", "blocked"]),
  summary: z.string().trim().min(1),
  unresolved: z.array(z.string()).optional(),
  assumptions: z.array(z.string()).optional(),
  analysis: analysisSchema.partial().optional(),
});

export type Report = z.output<typeof reportSchema>;
