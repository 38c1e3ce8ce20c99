import {
  type EvalReport,
  type EvalRequest,
  evaluate,
  type SkippedCommit,
  type TaskResult,
} from "@understudy/delegation/eval";
import { describeProgress, dollars } from "../progress.js";
import type { Engine } from "../runtime.js";
import { EXIT_CODES } from "./exit-codes.js";
import { counted, plainSection } from "./render.js";
import { paint, printProblem, showStatus } from "./screen.js";

const SKIP_WORDS: Record<SkippedCommit["skipped"], string> = {
  unreadable: "cannot be checked out",
  no_message: "no message",
  fails_with_fix: "tests fail even with the fix",
  passes_without_fix: "tests pass without the fix",
  fix_is_installed: "an installed package has the fix",
  job_failed: "the job could not run",
};

const short = (commit: string) => commit.slice(0, 8);
const percent = (share: number) => `${Math.round(share * 100)}%`;
const grouped = (count: number) => count.toLocaleString("en");

function describeOutcome(outcome: TaskResult | SkippedCommit): string {
  const grade =
    "skipped" in outcome
      ? `skipped (${SKIP_WORDS[outcome.skipped]})`
      : `${outcome.solved ? "solved" : "unsolved"} (${outcome.status}, ${counted(outcome.turns, "turn")}, ${dollars(outcome.cost_usd)})`;
  return `${short(outcome.commit)} ${grade}: ${outcome.subject}`;
}

/** Progress goes to stderr: a line for each commit and, on a terminal, what is happening now. */
export function runEval({ spec, settings }: Engine, request: EvalRequest, signal: AbortSignal) {
  const say = (line: string) => {
    showStatus("");
    printProblem(line);
  };
  const identity = [settings.base_url, settings.effort, settings.provider];
  return evaluate(
    spec,
    { ...request, identity },
    {
      signal,
      onContinue: (tasks) => say(`Continuing after ${counted(tasks, "task")}. To start again, pass --restart.`),
      onProgress: ({ done, commit, stage, job }) =>
        showStatus(`[${done + 1}/${request.commits}] ${short(commit)} ${job ? describeProgress(job) : stage}`),
      onOutcome: (outcome) => say(describeOutcome(outcome)),
    },
  ).finally(() => showStatus(""));
}

function renderTotals({ totals, model }: EvalReport): string[] {
  const { tasks, solved, solve_rate = 0, solve_rate_interval: interval, completed } = totals;
  if (!interval) return [paint("bold", "No task was graded."), ...(totals.cost_usd ? [dollars(totals.cost_usd)] : [])];
  const rows: [string, string][] = [
    ["Model", model],
    ["Solved", `${solved} of ${tasks}, ${percent(solve_rate)} (95% interval ${interval.map(percent).join(" to ")})`],
    ["Wrongly completed", `${totals.wrongly_completed} of ${completed} completed`],
    ["Solved, not completed", `${totals.solved_not_completed} of ${solved} solved`],
    ["Turns", `${totals.turns}, ${(totals.turns / tasks).toFixed(1)} a task`],
    ["Refused calls", `${totals.refused_calls} of ${totals.tool_calls}`],
    ["Cost", dollars(totals.cost_usd)],
    [
      "Characters spared",
      `${grouped(totals.chars_spared)} (the worker read ${grouped(totals.chars_read)}, a host would read ${grouped(totals.chars_returned)})`,
    ],
  ];
  return rows.map(([name, value]) => paint("bold", name.padEnd(23)) + paint(undefined, value));
}

/** A count for each cause, with the newest commit as its example. */
function describeSkips(skipped: readonly SkippedCommit[]): string[] {
  return Object.entries(SKIP_WORDS).flatMap(([cause, words]) => {
    const all = skipped.filter((each) => each.skipped === cause);
    return all[0] ? `${all.length}: ${words}, such as ${short(all[0].commit)}. ${all[0].detail}` : [];
  });
}

export function renderEval(report: EvalReport): string[] {
  const { tasks, skipped, warnings, stopped, folder } = report;
  const unsolved = tasks.filter(({ solved }) => !solved).map((task) => `${describeOutcome(task)}\n${task.cause}`);
  return [
    ...renderTotals(report),
    ...plainSection("Unsolved", unsolved),
    ...plainSection("Skipped commits", describeSkips(skipped)),
    ...plainSection("Warnings", warnings, "yellow"),
    ...plainSection("Unfinished", stopped && [stopped.message, "Run the same command to continue."], "yellow"),
    ...(tasks.length > 0 ? ["", paint("dim", `Each task's log and diff: ${folder}`)] : []),
  ];
}

/** Zero says that the measurement is whole, whatever the solve rate. */
export function exitCodeOf({ stopped, tasks }: EvalReport): number {
  if (stopped?.code === "cancelled") return EXIT_CODES.cancelled;
  if (stopped?.code === "cost_limit") return EXIT_CODES.budget_exceeded;
  return stopped || tasks.length === 0 ? EXIT_CODES.failed : 0;
}
