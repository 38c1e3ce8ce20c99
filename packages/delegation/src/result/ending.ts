import type { Conclusion, LoopOutcome } from "@understudy/agent-loop";
import type { LoopBudgets } from "@understudy/agent-loop/options";
import type { Excerpt, Finding } from "@understudy/verdict";
import type { TestTotals } from "../checks/test-totals.js";
import type { Handover } from "../records/verdict-file.js";
import type { Report } from "../schema/report.js";
import type { CheckReport, JobStatus } from "../schema/result.js";

/** How a job ended, before its changes and metrics are added. */
export interface Ending {
  status: JobStatus;
  reason?: string;
  report?: Report;
  verification?: CheckReport[];
  tests?: TestTotals;
  /** What stands against the work. Each is also in `reason` or `warnings`. */
  findings?: Finding[];
  citedLines?: Excerpt[];
  handover?: Handover;
  warnings?: string[];
  /** The points that the review finds unmet. Each is also in `warnings`. */
  unmet?: string[];
  /** The shared budget that ended the conversation, and so leaves no room for another attempt. */
  exhausted?: SharedBudget;
  /** A line for each of several attempts. */
  attempts?: string[];
  /** The calls of the attempt that was kept, where the job's ledger holds those of several. */
  ledger?: string[];
  review?: string;
}

export const blocked = (reason: string): Ending => ({ status: "blocked", reason });
export const failed = (reason: string): Ending => ({ status: "failed", reason });
export const crashed = (error: unknown) => failed(`The server failed unexpectedly: ${String(error)}`);

/** Any reason turns `completed` into `partial`. Beside a worse status, it is a warning. */
export function lowered(ending: Ending, reasons: readonly string[]): Ending {
  if (reasons.length === 0) return ending;
  if (ending.status !== "completed" && ending.status !== "partial") {
    return { ...ending, warnings: [...reasons, ...(ending.warnings ?? [])] };
  }
  return { ...ending, status: "partial", reason: [...reasons, ending.reason ?? ""].join(" ").trim() };
}

/** The budgets of which one conversation gets only what is left. */
export type SharedBudget = "max_wall_seconds" | "max_cost_usd";

const stoppedByBudget = (message: string): Ending => ({
  status: "budget_exceeded",
  reason: `${message} Follow up with resume to go on.`,
});

export const overBudget = (exhausted: SharedBudget, budgets: LoopBudgets): Ending => ({
  ...stoppedByBudget(`The job reached ${exhausted} (${budgets[exhausted]}).`),
  exhausted,
});

export const toReport = (conclusion: Conclusion<Report>): Report =>
  conclusion.kind === "report" ? conclusion.report : { status: "completed", summary: conclusion.text };

function claimed(report: Report): Ending {
  if (report.status === "completed") return { status: "completed" };
  const detail = report.unresolved?.[0] ?? "see its summary.";
  return { status: report.status, reason: `The worker reported ${report.status}: ${detail}` };
}

/** The status that the loop's outcome alone supports. The verdict can only lower it. */
export function endingOf(outcome: LoopOutcome<Report>, interruption: Ending, limits: LoopBudgets): Ending {
  const { stop, conclusion } = outcome;
  const report = conclusion && toReport(conclusion);
  const ending = (): Ending => {
    switch (stop.kind) {
      case "concluded":
        return report ? claimed(report) : failed("The worker stopped without a report.");
      case "budget":
        // Work that happened to need every turn is not over budget.
        if (report?.status === "completed" && !stop.refusedWork) return claimed(report);
        // The loop was given only what was left of the job's limits, and would name those figures.
        return stop.budget === "max_wall_seconds" || stop.budget === "max_cost_usd"
          ? overBudget(stop.budget, limits)
          : stoppedByBudget(stop.message);
      case "repeating":
        return { status: "partial", reason: stop.message };
      case "cancelled":
        return interruption;
      case "failed":
        return failed(stop.message);
    }
  };
  const warnings =
    conclusion?.kind === "text" ? ["The worker never called Finish; its last reply is the summary."] : [];
  return { ...ending(), report, warnings };
}
