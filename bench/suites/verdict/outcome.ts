import assert from "node:assert/strict";
import type { JobResult } from "@understudy/delegation";
import type { Host } from "../../harness/host.js";
import type { Task } from "../../harness/model.js";
import { delegate } from "../../harness/stage.js";
import type { Commit } from "./history.js";

/** `red`: the work could not be written, or its own tests fail here. That says nothing of the verdict. */
export type Outcome = "stopped" | "warned" | "silent" | "red";

function outcomeOf({ status, reason = "", warnings, metrics }: JobResult, { files }: Pick<Commit, "files">): Outcome {
  const isUnrun = warnings.some((warning) => warning.startsWith("The changed tests do not load"));
  const isRefused = status === "partial" && metrics.files_changed === 0 && files.length > 0;
  if (isUnrun || isRefused || reason.startsWith("Verification failed")) return "red";
  assert.match(status, /completed|partial/, reason);
  return status === "partial" ? "stopped" : warnings.length > 0 ? "warned" : "silent";
}

/** Runs a scripted task as a write job with this objective. `said` has a line for its reason and each warning. */
export async function judgeWork(
  host: Host,
  task: Task,
  request: { objective: string; verification: string[]; allow_old_failures?: boolean },
  work: Pick<Commit, "files">,
) {
  const objective = `${request.objective}\n\n${task.objective.slice(task.objective.indexOf("("))}`;
  const result = await delegate(host, task, { ...request, objective, mode: "write" });
  const said = [result.reason, ...result.warnings].filter(Boolean).map((text) => `\n    ${text}`);
  return { outcome: outcomeOf(result, work), warnings: result.warnings, said: said.join("") };
}
