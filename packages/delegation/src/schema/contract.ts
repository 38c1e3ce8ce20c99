import type { LoopBudgets } from "@understudy/agent-loop/options";
import { modeSchema } from "@understudy/tools/options";
import * as z from "zod";
import type { JobRequest } from "./request.js";

/** A request with every field settled. Part of the stored job record. */
export const contractSchema = z.object({
  objective: z.string(),
  mode: modeSchema,
  /** Absent for the whole workspace; an empty list permits no write. */
  scope: z.array(z.string()).optional(),
  constraints: z.array(z.string()),
  acceptance_criteria: z.array(z.string()),
  verification: z.array(z.union([z.string(), z.array(z.string())])),
  may_change_tests: z.boolean(),
  allow_old_failures: z.boolean().default(false),
  analysis: z.boolean(),
  isolation: z.enum(["none", "copy"]),
  /** The real path of the folder that the job is about. */
  workspace: z.string(),
  model: z.string(),
  effort: z.string().optional(),
  attempts: z.number().default(1),
  escalate_to: z.string().optional(),
  review: z.boolean().default(false),
  max_cost_usd: z.number().optional(),
  max_turns: z.number().optional(),
  max_wall_seconds: z.number().optional(),
});

export type Contract = z.output<typeof contractSchema>;

/** Each field comes from the request, else from the job that it follows, else from the default. Prose is masked. */
export function settleContract(
  request: JobRequest,
  earlier: Contract | undefined,
  server: { workspace: string; model: string; mask(text: string): string },
): Contract {
  const mode = request.mode ?? earlier?.mode ?? "read_only";
  // A question about earlier work is asked once, however that work was done.
  const earlierWork = mode === "write" ? earlier : undefined;
  const attempts = request.attempts ?? earlierWork?.attempts ?? 1;
  return {
    objective: server.mask(request.objective),
    mode,
    // Models fill optional fields with blanks. An empty scope is taken at its word only where it limits writes.
    scope: mode !== "write" && request.scope?.length === 0 ? earlier?.scope : (request.scope ?? earlier?.scope),
    constraints: request.constraints?.map(server.mask) ?? earlier?.constraints ?? [],
    acceptance_criteria: request.acceptance_criteria?.map(server.mask) ?? earlier?.acceptance_criteria ?? [],
    // A read-only question about earlier work cannot run that work's checks, and should not be blocked by them.
    verification: request.verification ?? (mode === "read_only" ? [] : (earlier?.verification ?? [])),
    may_change_tests: request.may_change_tests ?? earlier?.may_change_tests ?? false,
    allow_old_failures: request.allow_old_failures ?? earlier?.allow_old_failures ?? false,
    analysis: request.analysis ?? earlier?.analysis ?? false,
    isolation: request.isolation ?? earlier?.isolation ?? "none",
    workspace: server.workspace,
    model: request.model || (earlier?.model ?? server.model),
    effort: request.effort ?? earlier?.effort,
    attempts,
    escalate_to: request.escalate_to || (attempts > 1 ? earlierWork?.escalate_to : undefined),
    review: request.review ?? earlierWork?.review ?? false,
    max_cost_usd: request.max_cost_usd ?? earlier?.max_cost_usd,
    max_turns: request.max_turns ?? earlier?.max_turns,
    max_wall_seconds: request.max_wall_seconds ?? earlier?.max_wall_seconds,
  };
}

/** The server's budgets, lowered where the contract asks. A request can raise none. */
export function budgetsFor(contract: Contract, server: LoopBudgets): LoopBudgets {
  const lower = (name: keyof Contract & keyof LoopBudgets) => Math.min(server[name], contract[name] ?? server[name]);
  return {
    ...server,
    max_turns: lower("max_turns"),
    max_wall_seconds: lower("max_wall_seconds"),
    max_cost_usd: lower("max_cost_usd"),
  };
}
