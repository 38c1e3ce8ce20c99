import type { LoopBudgets } from "@understudy/agent-loop/options";
import { type CheckRun, titleOf } from "../checks/check-run.js";
import { describeFailures, redRuns } from "../checks/feedback.js";
import type { Contract } from "../schema/contract.js";

const bullets = (title: string, items: readonly string[]) =>
  items.length > 0 ? `${title}:\n${items.map((item) => `- ${item}`).join("\n")}` : "";

const MAX_NAMED_FILES = 100;

export function describeChangedFiles(paths: readonly string[]): string {
  if (paths.length === 0) return "No file has changed since your last turn; what you read still holds.";
  const more = paths.length > MAX_NAMED_FILES ? [`and ${paths.length - MAX_NAMED_FILES} more`] : [];
  const title = "Changed since your last turn, so read again before relying on them";
  return bullets(title, [...paths.slice(0, MAX_NAMED_FILES), ...more]);
}

function describeBaseline(baseline: readonly CheckRun[]): string {
  if (baseline.length === 0) return "";
  const red = redRuns(baseline);
  return red.length === 0 ? "The checks pass now." : `Failing now:\n${describeFailures(red)}`;
}

export interface TaskParts {
  contract: Contract;
  budgets: LoopBudgets;
  /** Absent when the worker has no Run. */
  commands?: { default_timeout_seconds: number; max_timeout_seconds: number };
  baseline: readonly CheckRun[];
  /** What the worker would otherwise spend its opening turns on. */
  context: readonly string[];
  earlierObjectives: readonly string[];
  /** How earlier attempts at this job failed. */
  lessons: readonly string[];
}

function describeLimits(budgets: LoopBudgets, commands: TaskParts["commands"]): string {
  const { max_turns, max_tool_calls, max_wall_seconds, max_cost_usd, max_context_tokens } = budgets;
  const timeout = commands && Math.min(commands.default_timeout_seconds, commands.max_timeout_seconds);
  return [
    `You have ${max_turns} turns, ${max_tool_calls} tool calls, ${Math.ceil(max_wall_seconds)} seconds and $${Number(max_cost_usd.toPrecision(3))}, and are warned before any runs out.`,
    `Old results are dropped to keep the context under ${max_context_tokens} tokens.`,
    ...(commands ? [`A command gets ${timeout} seconds, or up to ${commands.max_timeout_seconds} if you ask.`] : []),
  ].join(" ");
}

/** The message that starts a job. What jobs in one repository share comes first, for the prefix cache. */
export function taskMessage(parts: TaskParts): string {
  const { contract, budgets, commands, baseline, context, earlierObjectives, lessons } = parts;
  const { objective, mode, scope, constraints, acceptance_criteria, verification } = contract;
  const checks = verification.map((command) => titleOf({ command }));
  return [
    ...context,
    bullets("Asked before, for context", earlierObjectives),
    `Objective: ${objective}`,
    scope ? bullets(mode === "write" ? "Scope (write only here)" : "Scope", scope) : "",
    bullets("Constraints", constraints),
    bullets("Acceptance criteria", acceptance_criteria),
    bullets("Checks", checks),
    describeBaseline(baseline),
    bullets("Earlier tries failed, and none of their changes remain", lessons),
    mode === "write" && contract.may_change_tests ? "Changing existing tests is allowed." : "",
    contract.allow_old_failures ? "Tests that fail now and are not part of the objective may stay as they are." : "",
    describeLimits(budgets, commands),
    contract.analysis ? "Give analysis in Finish." : "No analysis is wanted.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
