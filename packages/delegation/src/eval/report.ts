import * as z from "zod";
import { resultSchema } from "../schema/result.js";

/** The normal quantile for a 95% interval. */
const Z_95 = 1.96;

const commitFields = { commit: z.string(), subject: z.string() };

export const taskResultSchema = z.object({
  ...commitFields,
  solved: z.boolean(),
  /** Why it was not solved. */
  cause: z.string().optional(),
  status: resultSchema.shape.status,
  reason: z.string().optional(),
  turns: z.number(),
  tool_calls: z.number(),
  refused_calls: z.number(),
  cost_usd: z.number().optional(),
  duration_seconds: z.number(),
  /** Of the tool results that the worker read, and of the result that a host would read instead. */
  chars_read: z.number(),
  chars_returned: z.number(),
});

export const skippedCommitSchema = z.object({
  ...commitFields,
  skipped: z.enum([
    "unreadable",
    "no_message",
    "fails_with_fix",
    "passes_without_fix",
    "fix_is_installed",
    "job_failed",
  ]),
  detail: z.string(),
});

export type TaskResult = z.output<typeof taskResultSchema>;
export type SkippedCommit = z.output<typeof skippedCommitSchema>;

export interface EvalReport {
  /** Why it ended early. The same request then continues it. */
  stopped?: { code: string; message: string };
  head: string;
  model: string;
  /** Holds each task's log and diff, named for its commit. */
  folder: string;
  totals: ReturnType<typeof totalsOf>;
  warnings: string[];
  tasks: TaskResult[];
  skipped: SkippedCommit[];
}

const rounded = (value: number) => Number(value.toPrecision(3));

/** Wilson's score interval, which stays honest for a handful of tasks. */
function intervalOf(successes: number, count: number): [low: number, high: number] {
  const middle = successes + Z_95 ** 2 / 2;
  const spread = Z_95 * Math.sqrt((successes * (count - successes)) / count + Z_95 ** 2 / 4);
  const bound = (value: number) => Number(Math.max(0, value / (count + Z_95 ** 2)).toFixed(3));
  return [bound(middle - spread), bound(middle + spread)];
}

/** `costUsd` is all that was spent, also on jobs that were stopped and so are no tasks. */
export function totalsOf(tasks: readonly TaskResult[], costUsd: number | undefined) {
  const sum = (figure: (task: TaskResult) => number | boolean) =>
    tasks.reduce((total, task) => total + Number(figure(task)), 0);
  const solved = sum((task) => task.solved);
  return {
    tasks: tasks.length,
    solved,
    ...(tasks.length > 0 && {
      solve_rate: rounded(solved / tasks.length),
      solve_rate_interval: intervalOf(solved, tasks.length),
    }),
    completed: sum(({ status }) => status === "completed"),
    wrongly_completed: sum((task) => task.status === "completed" && !task.solved),
    solved_not_completed: sum((task) => task.status !== "completed" && task.solved),
    turns: sum(({ turns }) => turns),
    tool_calls: sum(({ tool_calls }) => tool_calls),
    refused_calls: sum(({ refused_calls }) => refused_calls),
    cost_usd: costUsd && rounded(costUsd),
    chars_read: sum(({ chars_read }) => chars_read),
    chars_returned: sum(({ chars_returned }) => chars_returned),
    chars_spared: sum(({ chars_read, chars_returned }) => chars_read - chars_returned),
  };
}
