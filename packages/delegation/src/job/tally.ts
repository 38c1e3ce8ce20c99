import type { Entry } from "../records/entry.js";
import type { Spend } from "../result/schema.js";

export const emptySpend = (): Spend => ({
  turns: 0,
  tool_calls: 0,
  prompt_tokens: 0,
  completion_tokens: 0,
  cache_hit_tokens: 0,
  cost_usd: 0,
});

export function addSpend(spend: Spend, entry: Entry): void {
  if (entry.type === "turn") spend.turns += 1;
  // As in the budget, only calls that were started count, and Finish does not.
  if (entry.type === "doing" && entry.tool && entry.tool !== "Finish") spend.tool_calls += 1;
  if (entry.type !== "billed") return;
  spend.prompt_tokens += entry.prompt;
  spend.completion_tokens += entry.completion;
  spend.cache_hit_tokens += entry.cache_hit;
  if (entry.cost_usd !== undefined) spend.cost_usd = (spend.cost_usd ?? 0) + entry.cost_usd;
  else spend.unpriced_tokens = (spend.unpriced_tokens ?? 0) + entry.prompt + entry.completion;
}

/** Tokens without a price have no cost, which is not the same as a cost of zero. */
export function reportSpend({ cost_usd = 0, ...spend }: Spend): Spend {
  return spend.unpriced_tokens && !cost_usd ? spend : { ...spend, cost_usd: Number(cost_usd.toPrecision(6)) };
}

export const ledgerLine = ({ action, error }: Extract<Entry, { type: "call" }>) =>
  error ? `${action} (${error})` : action;

/** What a job's entries add up to, whether they arrive live or are read back from its record. */
export class Tally {
  readonly spend = emptySpend();
  readonly ledger: string[] = [];
  readonly read = new Set<string>();
  readonly unpricedModels = new Set<string>();
  usageEstimated = false;
  compactions = 0;
  action = "queued";

  constructor(entries: Iterable<Entry> = []) {
    for (const entry of entries) this.add(entry);
  }

  add(entry: Entry): void {
    addSpend(this.spend, entry);
    if (entry.type === "turn") this.action = "thinking";
    if (entry.type === "doing") this.action = entry.action;
    if (entry.type === "compacted") this.compactions += 1;
    if (entry.type === "billed" && entry.cost_usd === undefined) this.unpricedModels.add(entry.model);
    if (entry.type === "billed" && entry.estimated) this.usageEstimated = true;
    if (entry.type !== "call") return;
    this.ledger.push(ledgerLine(entry));
    if (entry.read) this.read.add(entry.read);
  }
}
