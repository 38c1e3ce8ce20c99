import type { Progress } from "@understudy/delegation";

export const dollars = (cost: number | undefined) => (cost === undefined ? "cost unknown" : `$${cost.toFixed(4)}`);

export const describeProgress = ({ turn, action, cost_usd }: Progress) =>
  `turn ${turn}: ${action} (${dollars(cost_usd)})`;
