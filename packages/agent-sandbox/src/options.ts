import { commandOptionsSchema } from "@understudy/confinement/options";
import { modeSchema, outputLimitsSchema, toolOptionsSchema } from "@understudy/tools/options";
import * as z from "zod";

export const sandboxOptionsSchema = z.strictObject({
  root: z.string().min(1),
  mode: modeSchema.default("write"),
  scope: z.array(z.string()).optional(),
  tools: toolOptionsSchema.prefault({}),
  budgets: outputLimitsSchema.prefault({}),
  commands: commandOptionsSchema.prefault({}),
  stateDir: z.string().min(1).optional(),
  secrets: z.array(z.string()).default([]),
});

export type SandboxOptions = z.input<typeof sandboxOptionsSchema> & {
  /** Where commands find their programs, and which credentials to mask. By default the process's. */
  env?: Readonly<Record<string, string | undefined>>;
};
