import type { ActionReport } from "../../schema/queries.js";
import { pathPolicyFor } from "../../job/path-policy.js";
import { rm } from "node:fs/promises";
import { failure, type Outcome } from "@understudy/base";
import { applyChanges, redoChanges, undoChanges } from "@understudy/changes";
import { toWorkspacePath } from "@understudy/policy";
import { findDependent, unappliedAncestors } from "../../records/lineage.js";
import type { JobRecord } from "../../records/record.js";
import type { ActionRequest } from "../../schema/queries.js";
import type { JobResult } from "../../schema/result.js";
import type { Services } from "../services.js";

export interface Subject {
  record: JobRecord;
  result: JobResult;
  /** The workspace's path from the root that holds it. */
  base: string;
  services: Services;
}

type Acted = Promise<Outcome<{ report: ActionReport }>>;

const files = ({ length }: readonly string[]) => (length === 1 ? "1 file" : `${length} files`);

const idsOf = (records: readonly JobRecord[]) => records.map(({ id }) => id).join(", ");

const SITUATIONS = {
  unapplied: "its changes were never applied. Use apply or discard.",
  applied: "its changes are applied. Use undo to take them back.",
  discarded: "its changes were discarded.",
  undone: "its changes were undone. Use redo to bring them back.",
  partly_undone: "its changes were partly undone. Use undo or redo.",
};

function situationOf({ record, result, services }: Subject): string {
  if (result.state) return SITUATIONS[result.state];
  if (record.head.contract.isolation === "none") return "it worked in place. Use undo to take its changes back.";
  const earlier = unappliedAncestors(record, services.stateDir).at(-1);
  return `it has no changes of its own.${earlier ? ` Those that it builds on belong to ${earlier.id}.` : ""}`;
}

const wrongState = (subject: Subject, action: string) =>
  failure("WRONG_STATE", `Cannot ${action} the job ${subject.record.id}: ${situationOf(subject)}`);

/** The files are what matters; a state that cannot be saved is only mentioned. */
function conclude({ record, result }: Subject, report: Omit<ActionReport, "job_id">): Awaited<Acted> {
  const unsaved = report.state === result.state ? undefined : record.saveResult({ ...result, state: report.state });
  const message = unsaved ? `${report.message} ${unsaved.message}` : report.message;
  return { ok: true, report: { job_id: record.id, ...report, message } };
}

async function restore(subject: Subject, action: "undo" | "redo", named: readonly string[] = []): Acted {
  const { record, result, base, services } = subject;
  const { contract } = record.head;
  const isolated = contract.isolation === "copy";
  if (isolated && [undefined, "unapplied", "discarded"].includes(result.state)) return wrongState(subject, action);
  const paths: string[] = [];
  for (const given of named) {
    const inside = toWorkspacePath(contract.workspace, given);
    if (!inside.ok) return inside;
    paths.push(inside.path);
  }
  const done = await (action === "undo" ? undoChanges : redoChanges)({
    folder: record.path(isolated ? "applied" : "changes"),
    root: contract.workspace,
    inScope: pathPolicyFor(contract, base, services).inScope,
    paths: paths.length > 0 ? paths : undefined,
  });
  if (!done.ok) return done;
  const { restored, conflicts, skipped, not_undoable } = done;
  const whole = paths.length + conflicts.length + not_undoable.length === 0;
  const goal = action === "undo" ? "undone" : isolated ? "applied" : undefined;
  const completesEarlier = whole && result.state === "partly_undone";
  const unmoved = (restored.length === 0 && !completesEarlier) || result.state === goal;
  const message = [
    `Restored ${files(restored)}.`,
    conflicts.length > 0 ? `Left ${files(conflicts)} untouched that changed again since.` : "",
    not_undoable.length > 0 ? `Could not restore ${files(not_undoable)}.` : "",
    skipped.length > 0 ? `Skipped ${files(skipped)} that the job may not have changed; name them to restore them.` : "",
  ]
    .filter(Boolean)
    .join(" ");
  const state = unmoved ? result.state : whole ? goal : "partly_undone";
  return conclude(subject, { message, state, restored, conflicts, skipped, not_undoable });
}

/** A follow-up's changes rest on those of the jobs before it, so they go in together or not at all. */
async function apply(subject: Subject): Acted {
  const { record, result, base, services } = subject;
  if (result.state !== "unapplied") return wrongState(subject, "apply");
  const root = record.head.contract.workspace;
  const ancestors = unappliedAncestors(record, services.stateDir);
  const done: { folder: string; applied: string[]; skipped: string[] }[] = [];
  for (const job of [...ancestors, record]) {
    const [from, folder] = [job.path("changes"), job.path("applied")];
    const outcome = await applyChanges({ from, root, folder, paths: pathPolicyFor(job.head.contract, base, services) });
    if (outcome.ok) {
      done.push({ ...outcome, folder });
      continue;
    }
    for (const { folder } of done.reverse()) {
      if ((await undoChanges({ folder, root, inScope: () => true })).ok)
        await rm(folder, { recursive: true, force: true });
    }
    const { message, conflicts } = outcome;
    return conflicts ? conclude(subject, { message, state: "unapplied", applied: [], conflicts }) : outcome;
  }
  for (const ancestor of ancestors) {
    const earlier = ancestor.readResult();
    if (earlier) ancestor.saveResult({ ...earlier, state: "applied" });
  }
  const all = (list: "applied" | "skipped") => [...new Set(done.flatMap((step) => step[list]))];
  const along =
    ancestors.length > 0 ? `, with the changes of ${idsOf(ancestors)}. Each job has its own undo, newest first` : "";
  const message = `Applied ${files(all("applied"))}${along}.`;
  return conclude(subject, {
    message,
    state: "applied",
    applied: all("applied"),
    conflicts: [],
    skipped: all("skipped"),
  });
}

async function discard(subject: Subject): Acted {
  const { record, result, services } = subject;
  if (result.state !== "unapplied") return wrongState(subject, "discard");
  const dependent = findDependent(record, services.stateDir);
  if (dependent) {
    const advice = "Apply that job, which brings in both, or discard it first.";
    return failure("JOB_NEEDED", `Cannot discard the job ${record.id}: ${dependent} builds on its changes. ${advice}`);
  }
  await rm(record.path("changes"), { recursive: true, force: true });
  const ancestors = unappliedAncestors(record, services.stateDir);
  const left = ancestors.length > 0 ? ` Those of ${idsOf(ancestors)} are still unapplied.` : "";
  return conclude(subject, { message: `Discarded the job's changes.${left}`, state: "discarded" });
}

/** The caller holds the job's lock and, for all but `discard`, the tree's. */
export function actOnChanges(
  subject: Subject,
  action: Exclude<ActionRequest["action"], "cancel">,
  paths?: string[],
): Acted {
  if (action === "undo" || action === "redo") return restore(subject, action, paths);
  if (paths?.length) return Promise.resolve(failure("BAD_REQUEST", `${action} is all or nothing. Leave out paths.`));
  return action === "apply" ? apply(subject) : discard(subject);
}
