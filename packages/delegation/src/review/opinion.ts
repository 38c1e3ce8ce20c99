import * as z from "zod";

export const citationSchema = z.object({
  path: z.string(),
  line: z.int().min(1),
  quote: z.string().trim().min(1).describe("Text copied from that line."),
});

export const judgementSchema = z.object({
  point: z.int().min(1).describe("The point's number."),
  verdict: z.enum(["met", "unmet", "unknown"]),
  why: z.string().trim().min(1).describe("One or two sentences."),
  citations: z.array(citationSchema).default([]),
});

export type Citation = z.output<typeof citationSchema>;
export type Judgement = z.output<typeof judgementSchema>;

/** What a review comes to. */
export interface Opinion {
  /** For the result. */
  summary: string;
  /** The points that are not met, each with the lines that show it. */
  findings: string[];
  /** What the review could not settle. */
  doubts: string[];
}
