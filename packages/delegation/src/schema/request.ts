import { modeSchema } from "@understudy/tools/options";
import * as z from "zod";

export const REQUEST_LIMITS = { objectiveChars: 100_000, listItems: 1000, itemChars: 10_000, checks: 50 } as const;
const MAX_ATTEMPTS = 5;

// Refinements and not `max`, so that limits nobody should meet cost the host's model no tokens.
const atMost = <Schema extends z.ZodType<{ length: number }>>(schema: Schema, limit: number, unit: string) =>
  schema.refine((value) => value.length <= limit, `over the limit of ${limit} ${unit}`);
const item = atMost(z.string(), REQUEST_LIMITS.itemChars, "characters");
const list = atMost(z.array(item), REQUEST_LIMITS.listItems, "entries");
const argv = atMost(z.array(item), REQUEST_LIMITS.listItems, "words");

/** `["npm","test"]` would run as two checks. */
const looksLikeOneArgv = (checks: readonly (string | string[])[]) =>
  checks.length > 1 && checks.slice(0, 2).every((check) => typeof check === "string" && !/\s/.test(check));

export const requestSchema = z.strictObject({
  objective: atMost(z.string(), REQUEST_LIMITS.objectiveChars, "characters")
    .refine((text) => text.trim() !== "", "must say what to do")
    .describe("The outcome wanted. Name paths and symbols; never paste file contents."),
  mode: modeSchema
    .optional()
    .describe("read_only (default): read and search. verify: also run commands. write: also change files."),
  scope: list
    .optional()
    .describe("Globs or folders that may be written (reads are not limited). Default: the whole workspace."),
  constraints: list.optional().describe("Rules to keep."),
  acceptance_criteria: list.optional().describe("What must be true when done."),
  verification: atMost(z.array(z.union([item, argv])), REQUEST_LIMITS.checks, "commands")
    .refine((checks) => !looksLikeOneArgv(checks), 'each entry is a whole command: ["npm test"] or [["npm","test"]]')
    .optional()
    .describe('Checks that the server itself runs, as in ["npm test"]. Needs mode verify or write. No network.'),
  may_change_tests: z.boolean().optional().describe("Set when changing or removing existing tests is the job."),
  allow_old_failures: z.boolean().optional().describe("Tests that failed before the job may still fail."),
  analysis: z.boolean().optional().describe("Also return a map: key files, architecture, dependencies, scope, risks."),
  resume: item
    .optional()
    .describe("A job_id to follow up. Keeps what that worker read, and its fields that you leave out."),
  isolation: z
    .enum(["none", "copy"])
    .optional()
    .describe("copy: work in a private copy, so writers run in parallel; then apply or discard. Default none."),
  workspace: item.optional().describe("A sub-folder or linked git worktree to work in. Default: the project root."),
  model: item.optional().describe("Overrides the configured model."),
  attempts: z
    .int()
    .min(1)
    .max(MAX_ATTEMPTS)
    .optional()
    .describe("Write mode: up to this many fresh tries (1-5, default 1). Only the winner lands."),
  escalate_to: item.optional().describe("A stronger model for the last of several attempts."),
  review: z.boolean().optional().describe("Write mode: a second worker checks the diff against the contract."),
  max_cost_usd: z.number().positive().optional().describe("Lowers this job's cost limit."),
  max_turns: z.int().positive().optional().describe("Lowers its turn limit."),
  max_wall_seconds: z.number().positive().optional().describe("Lowers its time limit."),
});

export type JobRequest = z.output<typeof requestSchema> & {
  /** Handed to `createModel` as it is. */
  effort?: string;
};
