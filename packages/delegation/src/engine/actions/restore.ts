import { redoChanges, type UndoReport, undoChanges } from "@understudy/changes";
import { toWorkspacePath } from "@understudy/policy";
import { conclude, countFiles, halfApplied, type Reported, type Subject, wrongState } from "./subject.js";

const nothingRestored = (): UndoReport => ({ restored: [], conflicts: [], skipped: [], not_undoable: [] });

function describe({ restored, conflicts, skipped, not_undoable }: UndoReport): string {
  return [
    `Restored ${countFiles(restored)}.`,
    conflicts.length > 0 ? `Left ${countFiles(conflicts)} untouched that changed again since.` : "",
    not_undoable.length > 0 ? `Could not restore ${countFiles(not_undoable)}.` : "",
    skipped.length > 0
      ? `Skipped ${countFiles(skipped)} that the job may not have changed; name them to restore them.`
      : "",
  ]
    .filter(Boolean)
    .join(" ");
}

/** Takes back what an interrupted apply wrote. The job stays unapplied, so it can be applied again or discarded. */
async function undoInterruptedApply(subject: Subject, paths: string[] | undefined): Promise<Reported> {
  const interrupted = await halfApplied(subject);
  if (interrupted.length === 0) return wrongState(subject, "undo");
  const all = nothingRestored();
  for (const job of interrupted.reverse()) {
    const done = await undoChanges({ folder: job.path("applied"), root: job.head.contract.workspace, paths });
    if (!done.ok) return done;
    for (const list of ["restored", "conflicts", "not_undoable"] as const) all[list] = all[list].concat(done[list]);
  }
  return conclude(subject, { ...all, message: `An apply had been interrupted. ${describe(all)}`, state: "unapplied" });
}

export async function restore(
  subject: Subject,
  action: "undo" | "redo",
  named: readonly string[] = [],
): Promise<Reported> {
  const { record, result } = subject;
  const { contract } = record.head;
  const chosen: string[] = [];
  for (const given of named) {
    const inside = toWorkspacePath(contract.workspace, given);
    if (!inside.ok) return inside;
    chosen.push(inside.path);
  }
  const paths = chosen.length > 0 ? chosen : undefined;
  if (action === "undo" && result.state === "unapplied") return undoInterruptedApply(subject, paths);
  const isolated = contract.isolation === "copy";
  if (isolated && [undefined, "unapplied", "discarded"].includes(result.state)) return wrongState(subject, action);

  const outcome = await (action === "undo" ? undoChanges : redoChanges)({
    folder: record.path(isolated ? "applied" : "changes"),
    root: contract.workspace,
    inScope: subject.pathsOf(contract).inScope,
    paths,
  });
  // A job that wrote nothing has no journal. One that did, and has none, has lost it.
  if (!outcome.ok && !(outcome.code === "no_journal" && result.metrics.files_changed === 0)) return outcome;
  const { restored, conflicts, skipped, not_undoable } = outcome.ok ? outcome : nothingRestored();
  const done = { restored, conflicts, skipped, not_undoable };
  const whole = chosen.length + conflicts.length + not_undoable.length === 0;
  const goal = action === "undo" ? "undone" : isolated ? "applied" : undefined;
  const unmoved = whole ? result.metrics.files_changed === 0 : restored.length === 0 || result.state === goal;
  const state = unmoved ? result.state : whole ? goal : "partly_undone";
  return conclude(subject, { message: describe(done), state, ...done });
}
