import type { Progress } from "@understudy/delegation";

/** The ledger's letters, for people. */
const VERBS: Record<string, string> = {
  R: "reading",
  L: "listing",
  G: "searching for",
  E: "editing",
  W: "writing",
  D: "deleting",
  M: "moving",
  X: "running",
  F: "finishing as",
};

export const dollars = (cost: number | undefined) => (cost === undefined ? "cost unknown" : `$${cost.toFixed(4)}`);

export const describeProgress = ({ turn, action, cost_usd }: Progress) =>
  `turn ${turn}: ${action.replace(/^[A-Z](?= )/, (letter) => VERBS[letter] ?? letter)} (${dollars(cost_usd)})`;
