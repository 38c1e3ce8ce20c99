import type { Model } from "@understudy/agent-loop";
import type { Outcome } from "@understudy/base";
import type { Confinement } from "@understudy/confinement";
import type { Redactor } from "@understudy/policy";
import type { DelegationOptions } from "../options.js";
import type { SessionUsage } from "../result/session-usage.js";
import type { Contract } from "../schema/contract.js";
import type { JobResult } from "../schema/result.js";

export interface DelegatorSpec {
  /** The real path of the folder that jobs may work in. */
  root: string;
  /** When the operator named the root, a request cannot move to another worktree. */
  rootPinned: boolean;
  /** Where job records go, outside the root. */
  stateDir: string;
  options: DelegationOptions;
  model: string;
  /** Empty for any. */
  allowedModels: readonly string[];
  createModel(choice: { model: string; effort?: string }): Model;
  env: Readonly<Record<string, string | undefined>>;
  /** Values to mask, beside the well-known token shapes. */
  secrets: string[];
  onJobEnd?(result: JobResult, contract: Contract): void;
}

/** What all jobs of one delegator share. */
export interface Services extends DelegatorSpec {
  redactor: Redactor;
  usage: SessionUsage;
  /** A failure means that Run is withheld. */
  confinement: Promise<Outcome<{ confinement: Confinement }>>;
}

export async function confinementName({ confinement }: Services): Promise<string> {
  const selected = await confinement;
  return selected.ok ? selected.confinement.name : "unavailable";
}
