import type { JobEvent } from "../schema/events.js";
import type { Spend } from "../schema/result.js";

export const emptySpend = (): Spend => ({
  turns: 0,
  tool_calls: 0,
  prompt_tokens: 0,
  completion_tokens: 0,
  cache_hit_tokens: 0,
  cost_usd: 0,
});

export function addSpend(spend: Spend, event: JobEvent): void {
  if (event.type === "turn") spend.turns += 1;
  // As in the budget, only calls that were started count, and Finish does not.
  if (event.type === "doing" && event.tool && event.tool !== "Finish") spend.tool_calls += 1;
  if (event.type !== "billed") return;
  spend.prompt_tokens += event.prompt;
  spend.completion_tokens += event.completion;
  spend.cache_hit_tokens += event.cache_hit;
  if (event.cost_usd !== undefined) spend.cost_usd = (spend.cost_usd ?? 0) + event.cost_usd;
  else spend.unpriced_tokens = (spend.unpriced_tokens ?? 0) + event.prompt + event.completion;
}

/** Tokens without a price have no cost, which is not the same as a cost of zero. */
export function reportSpend({ cost_usd = 0, ...spend }: Spend): Spend {
  return spend.unpriced_tokens && !cost_usd ? spend : { ...spend, cost_usd: Number(cost_usd.toPrecision(6)) };
}

export const ledgerLine = ({ action, error }: Extract<JobEvent, { type: "call" }>) =>
  error ? `${action} (${error})` : action;

/** What a job's events add up to, whether they arrive live or are read back from its record. */
export class Tally {
  readonly spend = emptySpend();
  readonly ledger: string[] = [];
  readonly read = new Set<string>();
  readonly unpricedModels = new Set<string>();
  usageEstimated = false;
  compactions = 0;
  action = "queued";

  constructor(events: Iterable<JobEvent> = []) {
    for (const event of events) this.add(event);
  }

  add(event: JobEvent): void {
    addSpend(this.spend, event);
    if (event.type === "turn") this.action = "thinking";
    if (event.type === "doing") this.action = event.action;
    if (event.type === "compacted") this.compactions += 1;
    if (event.type === "billed" && event.cost_usd === undefined) this.unpricedModels.add(event.model);
    if (event.type === "billed" && event.estimated) this.usageEstimated = true;
    if (event.type !== "call") return;
    this.ledger.push(ledgerLine(event));
    if (event.read) this.read.add(event.read);
  }
}
