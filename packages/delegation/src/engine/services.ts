import { selectConfinement } from "@understudy/confinement";
import { createRedactor } from "@understudy/policy";
import type { JobContext } from "../job/context.js";
import { SessionUsage } from "../result/session-usage.js";
import type { Contract } from "../schema/contract.js";
import type { JobResult } from "../schema/result.js";

export interface DelegatorSpec extends Omit<JobContext, "redactor" | "usage" | "confinement"> {
  model: string;
  /** Empty for any. */
  allowedModels: readonly string[];
  /** Values to mask, beside the well-known token shapes. */
  secrets: string[];
  onJobEnd?(result: JobResult, contract: Contract): void;
}

/** What all jobs of one delegator share. */
export type Services = DelegatorSpec & JobContext;

export const createServices = (spec: DelegatorSpec): Services => ({
  ...spec,
  redactor: createRedactor(spec.secrets),
  usage: new SessionUsage(),
  confinement: selectConfinement({ options: spec.options.commands, env: spec.env }),
});
