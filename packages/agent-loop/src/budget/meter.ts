import type { Usage } from "../model.js";
import type { LoopBudgets } from "../options.js";
import type { LoopStop } from "../spec.js";

type Spendable = "max_turns" | "max_tool_calls" | "max_wall_seconds" | "max_cost_usd";

interface Gauge {
  budget: Spendable;
  used: number;
  /** What one model turn is expected to take. */
  perTurn: number;
  describe(left: number): string;
}

const WARNING_SHARE = 0.75;
const ROUNDING = 1e-9;

/** Counts what a job spends, and says when to warn, when to close and when to stop. */
export class Meter {
  #turns = 0;
  #calls = 0;
  #costUsd = 0;
  #modelSeconds = 0;
  readonly #warned = new Set<Spendable>();

  constructor(
    private readonly budgets: LoopBudgets,
    private readonly elapsedSeconds: () => number,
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

  outOfMoney(): boolean {
    return this.#costUsd >= this.budgets.max_cost_usd - ROUNDING;
  }

  /** The budget that has no room for both a working turn and a closing one. */
  ending(): Spendable | undefined {
    return this.#gauges().find(({ budget, used, perTurn }) => {
      const limit = this.budgets[budget];
      // One slow or uncached opening turn says little about the next ones.
      const credible = budget === "max_turns" || used >= limit / 2;
      return used >= limit || (credible && used + 2 * perTurn > limit + ROUNDING);
    })?.budget;
  }

  /** What is left of each budget that has come near its end since the last look. */
  takeWarnings(): string[] {
    return this.#gauges().flatMap(({ budget, used, perTurn, describe }) => {
      const limit = this.budgets[budget];
      const near = used >= limit * WARNING_SHARE || (used >= limit / 3 && used + 3 * perTurn > limit);
      if (!near || this.#warned.has(budget)) return [];
      this.#warned.add(budget);
      return [describe(limit - used)];
    });
  }

  stop(budget: keyof LoopBudgets, refusedWork: boolean): LoopStop {
    return { kind: "budget", budget, refusedWork, message: `The job reached ${budget} (${this.budgets[budget]}).` };
  }

  #gauges(): Gauge[] {
    const turns = Math.max(this.#turns, 1);
    return [
      { budget: "max_turns", used: this.#turns, perTurn: 1, describe: (left) => `${left} turns` },
      { budget: "max_tool_calls", used: this.#calls, perTurn: 0, describe: (left) => `${left} tool calls` },
      {
        budget: "max_wall_seconds",
        used: this.elapsedSeconds(),
        perTurn: this.#modelSeconds / turns,
        describe: (left) => `${Math.ceil(left)} seconds`,
      },
      {
        budget: "max_cost_usd",
        used: this.#costUsd,
        perTurn: this.#costUsd / turns,
        describe: (left) => `${Math.round((100 * left) / this.budgets.max_cost_usd)}% of the cost limit`,
      },
    ];
  }
}
