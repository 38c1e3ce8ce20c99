import type { Usage } from "../model.js";
import type { LoopBudgets } from "../options.js";
import type { LoopStop } from "../spec.js";

type Spendable = "max_turns" | "max_tool_calls" | "max_wall_seconds" | "max_cost_usd";

interface Gauge {
  budget: Spendable;
  used: number;
  /** What a turn of work is expected to take, and what the closing turn is. */
  working: number;
  closing: number;
  describe(left: number): string;
}

const WARNING_SHARES = [0.75, 0.95];
const MAX_CLOSING_SHARE = 0.25;
const ROUNDING = 1e-9;

/** Counts what a job spends, and says when to warn, when to close and when to stop. */
export class Meter {
  #turns = 0;
  #calls = 0;
  #costUsd = 0;
  #modelSeconds = 0;
  readonly #warningsGiven = new Map<Spendable, number>();

  constructor(
    private readonly budgets: LoopBudgets,
    private readonly elapsedSeconds: () => number,
    private readonly otherCostUsd: () => number = () => 0,
  ) {}

  startTurn(): number {
    return ++this.#turns;
  }

  takeCall(): boolean {
    if (this.#calls >= this.budgets.max_tool_calls) return false;
    this.#calls++;
    return true;
  }

  bill(usage: readonly Usage[], seconds: number): void {
    for (const { costUsd = 0 } of usage) this.#costUsd += costUsd;
    this.#modelSeconds += seconds;
  }

  /** How long calls may still run, if the model is to have time for its closing turn. */
  secondsForWork(): number {
    const limit = this.budgets.max_wall_seconds;
    const reserve = Math.min((2 * this.#modelSeconds) / Math.max(this.#turns, 1), limit * MAX_CLOSING_SHARE);
    const left = limit - this.elapsedSeconds();
    // Even within the reserve, a quick call such as an edit is worth its moment.
    return Math.max(left - reserve, left / 10);
  }

  outOfMoney(): boolean {
    return this.#costUsd + this.otherCostUsd() >= this.budgets.max_cost_usd - ROUNDING;
  }

  /** The budget that has no room for both a working turn and a closing one. */
  ending(): Spendable | undefined {
    return this.#gauges().find(({ budget, used, working, closing }) => {
      const limit = this.budgets[budget];
      // One slow or uncached opening turn says little about the next ones.
      const credible = budget === "max_turns" || used >= limit / 2;
      // Calls can be refused one by one, so none need be held back.
      return used >= limit || (credible && budget !== "max_tool_calls" && used + working + closing > limit + ROUNDING);
    })?.budget;
  }

  /** What is left of each budget that has come near its end since the last look. */
  takeWarnings(): string[] {
    return this.#gauges().flatMap(({ budget, used, working, closing, describe }) => {
      const limit = this.budgets[budget];
      const soon = used >= limit / 3 && used + 2 * working + closing > limit;
      const due = Math.max(WARNING_SHARES.filter((share) => used >= limit * share).length, soon ? 1 : 0);
      if (due <= (this.#warningsGiven.get(budget) ?? 0)) return [];
      this.#warningsGiven.set(budget, due);
      return [describe(limit - used)];
    });
  }

  stop(budget: keyof LoopBudgets, refusedWork: boolean): LoopStop {
    return { kind: "budget", budget, refusedWork, message: `The job reached ${budget} (${this.budgets[budget]}).` };
  }

  #gauges(): Gauge[] {
    const turns = Math.max(this.#turns, 1);
    return [
      { budget: "max_turns", used: this.#turns, working: 1, closing: 1, describe: (left) => `${left} turns` },
      {
        budget: "max_tool_calls",
        used: this.#calls,
        working: this.#calls / turns,
        closing: 0,
        describe: (left) => `${left} tool calls`,
      },
      {
        budget: "max_wall_seconds",
        used: this.elapsedSeconds(),
        working: this.elapsedSeconds() / turns,
        closing: this.#modelSeconds / turns,
        describe: (left) => `${Math.ceil(left)} seconds`,
      },
      {
        budget: "max_cost_usd",
        used: this.#costUsd + this.otherCostUsd(),
        working: this.#costUsd / turns,
        closing: this.#costUsd / turns,
        describe: (left) => `${Math.round((100 * left) / this.budgets.max_cost_usd)}% of the cost limit`,
      },
    ];
  }
}
