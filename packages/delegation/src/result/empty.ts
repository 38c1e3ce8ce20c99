import type { JobResult } from "../schema/result.js";
import { SessionUsage } from "./session-usage.js";
import { emptySpend } from "./tally.js";

type Known = Pick<JobResult, "status" | "reason" | "workspace" | "model" | "confinement">;

/** A result in which no work was done. It has every field, so that a host reads all results alike. */
export function emptyResult({ status, reason, workspace, model, confinement }: Known): JobResult {
  return {
    status,
    reason,
    summary: "No work was done.",
    job_id: undefined,
    workspace,
    state: undefined,
    changed_files: [],
    created_files: [],
    deleted_files: [],
    changed_by_commands: [],
    inspected_files: [],
    cited_lines: undefined,
    verification: [],
    attempts: undefined,
    review: undefined,
    warnings: [],
    unresolved: [],
    assumptions: [],
    diff_stat: "",
    diff: undefined,
    metrics: { ...emptySpend(), duration_seconds: 0, files_read: 0, files_changed: 0, compactions: 0 },
    session_usage: new SessionUsage().report(),
    model,
    confinement,
  };
}
