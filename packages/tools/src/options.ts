import { pathOptionsSchema } from "@understudy/policy/options";
import * as z from "zod";

export { type CommandOptions, commandOptionsSchema } from "@understudy/confinement/options";

export const TOOL_NAMES = ["Read", "Glob", "Grep", "Edit", "Write", "Delete", "Move", "Run"] as const;
export type ToolName = (typeof TOOL_NAMES)[number];

const toolNameSchema = z.enum(TOOL_NAMES, {
  error: ({ input }) =>
    input === "NotebookEdit"
      ? "NotebookEdit is not implemented. Remove it; Edit changes a notebook as text."
      : `Unknown tool ${JSON.stringify(input)}. The tools are ${TOOL_NAMES.join(", ")}.`,
});

export const toolOptionsSchema = z.strictObject({
  enabled: z
    .array(toolNameSchema)
    .refine((names) => names.includes("Read"), "Read is required.")
    .default([...TOOL_NAMES])
    .describe("The tools that the model may be given. Read is required."),
  max_write_bytes: z
    .int()
    .min(1)
    .max(100_000_000)
    .default(2_000_000)
    .describe("The largest file that Write or Edit may produce or Edit may change."),
  ...pathOptionsSchema.shape,
});
export type ToolOptions = z.output<typeof toolOptionsSchema>;

export const outputLimitsSchema = z.strictObject({
  max_tool_output_chars: z.int().min(1000).default(20_000).describe("Characters in one tool result."),
  read_window_lines: z.int().min(1).default(250).describe("Lines that one Read returns when it names no `limit`."),
  max_grep_matches: z.int().min(1).default(100).describe("Matching lines in one Grep result."),
  max_glob_paths: z.int().min(1).default(300).describe("Paths in one Glob result."),
});
export type OutputLimits = z.output<typeof outputLimitsSchema>;

export const modeSchema = z.enum(["read_only", "verify", "write"]);
export type Mode = z.output<typeof modeSchema>;

const TOOLS_OF_MODE: Record<Mode, readonly ToolName[]> = {
  read_only: ["Read", "Glob", "Grep"],
  verify: ["Read", "Glob", "Grep", "Run"],
  write: TOOL_NAMES,
};

/** Always in one order, whatever the order of `enabled`, so that a model's prefix cache keeps hitting. */
export function toolNamesFor(mode: Mode, enabled: readonly ToolName[]): ToolName[] {
  return TOOLS_OF_MODE[mode].filter((name) => enabled.includes(name));
}
