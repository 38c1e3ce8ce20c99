import type { LoopEvent } from "./events.js";
import type { Message, Model } from "./model.js";
import type { LoopBudgets } from "./options.js";
import type { Tool } from "./tool.js";

/** How the model ended its work: by the finishing tool (whose `data` this is), or in plain text. */
export type Conclusion<Report> = { kind: "report"; report: Report } | { kind: "text"; text: string };

export interface LoopSpec<Report> {
  model: Model;
  tools: readonly Tool[];
  /** The tool that ends the loop. Without one, the first reply with no call ends it. */
  finish?: Tool<unknown, Report>;
  /** The system prompt and the task, or an earlier history followed by a new task. */
  messages: readonly Message[];
  budgets?: Partial<LoopBudgets>;
  signal?: AbortSignal;
  /**
   * Looks at a conclusion while there is budget left to act on the answer. Text that it returns goes
   * to the model, and the loop goes on.
   */
  review?(conclusion: Conclusion<Report>, signal: AbortSignal): Promise<string | undefined>;
  /** What was spent outside this loop, as by `review`, and counts against its `max_cost_usd`. */
  otherCostUsd?(): number;
  onEvent?(event: LoopEvent): void;
}

export type LoopStop =
  | { kind: "concluded" }
  /** `refusedWork` is false only when the model concluded on its reserved last turn and no call was ever refused. */
  | { kind: "budget"; budget: keyof LoopBudgets; message: string; refusedWork: boolean }
  | { kind: "repeating"; message: string }
  | { kind: "cancelled" }
  | { kind: "failed"; code: string; message: string };

export interface LoopOutcome<Report> {
  stop: LoopStop;
  /** The latest conclusion, whatever stopped the loop. */
  conclusion?: Conclusion<Report>;
  messages: readonly Message[];
}
