import { failure, removeTree } from "@understudy/base";
import { applyChanges, openTree, undoChanges } from "@understudy/changes";
import { findDependent, unappliedAncestors } from "../../records/lineage.js";
import { conclude, countFiles, halfApplied, idsOf, type Reported, type Subject, wrongState } from "./subject.js";

/** Gives the files that could not be put back. */
async function takeBack(folders: readonly string[], root: string): Promise<string[]> {
  let stuck: string[] = [];
  for (const folder of folders.toReversed()) {
    const undone = await undoChanges({ folder, root });
    if (undone.ok) stuck = stuck.concat(undone.conflicts, undone.not_undoable);
    else if (undone.code !== "no_journal") stuck.push(undone.message);
  }
  return stuck;
}

/** A follow-up's changes rest on those of the jobs before it, so they go in together or not at all. */
export async function apply(subject: Subject): Promise<Reported> {
  const { record, result, stateDir } = subject;
  if (result.state !== "unapplied") return wrongState(subject, "apply");
  const root = record.head.contract.workspace;
  const ancestors = unappliedAncestors(record, stateDir);
  const done: { folder: string; applied: string[]; skipped: string[] }[] = [];
  for (const job of [...ancestors, record]) {
    const paths = subject.pathsOf(job.head.contract);
    const folder = job.path("applied");
    const outcome = await applyChanges({
      from: job.path("changes"),
      tree: openTree(root),
      folder,
      // The rules may be stricter by now, and format 1 also recorded what commands wrote outside the scope.
      accepts: (path, by) => (by === "tool" ? paths.judgeRead(path) : paths.judgeWrite(path)).ok,
    });
    if (outcome.ok) {
      done.push({ ...outcome, folder });
      continue;
    }
    const stuck = await takeBack(
      done.map(({ folder }) => folder),
      root,
    );
    if (stuck.length > 0) {
      return failure(
        "apply_failed",
        `The apply stopped, and part of it is still in the tree: ${stuck.join(", ")}. Use undo.`,
      );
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
  const message = `Applied ${countFiles(all("applied"))}${along}.`;
  return conclude(subject, {
    message,
    state: "applied",
    applied: all("applied"),
    conflicts: [],
    skipped: all("skipped"),
  });
}

export async function discard(subject: Subject): Promise<Reported> {
  const { record, result, stateDir } = subject;
  if (result.state !== "unapplied") return wrongState(subject, "discard");
  const dependent = findDependent(record, stateDir);
  if (dependent) {
    const advice = "Apply that job, which brings in both, or discard it first.";
    return failure("JOB_NEEDED", `Cannot discard the job ${record.id}: ${dependent} builds on its changes. ${advice}`);
  }
  if ((await halfApplied(subject)).includes(record)) {
    const cause = "an interrupted apply left part of it in the tree. Use undo first, or apply again.";
    return failure("WRONG_STATE", `Cannot discard the job ${record.id}: ${cause}`);
  }
  await removeTree(record.path("changes"));
  const ancestors = unappliedAncestors(record, stateDir);
  const left = ancestors.length > 0 ? ` Those of ${idsOf(ancestors)} are still unapplied.` : "";
  return conclude(subject, { message: `Discarded the job's changes.${left}`, state: "discarded" });
}
