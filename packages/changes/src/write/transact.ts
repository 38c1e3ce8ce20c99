import { forEachPaced, ifReachable, isSystemError } from "@understudy/base";
import type { Blobs } from "../record/blobs.js";
import type { Intent, Step } from "../record/lines.js";
import { appendLine, startLog } from "../record/log-file.js";
import type { Tree } from "../tree/tree.js";
import { sameVersion, type Version } from "../tree/version.js";
import { carryOut, Progress } from "./carry-out.js";
import { type FolderRequests, type Plan, planSteps } from "./plan.js";

export interface Transaction {
  action: Intent["begin"];
  tree: Tree;
  /** The journal's folder, which must be settled, and its blobs. */
  folder: string;
  blobs: Blobs;
  steps: readonly Step[];
  /** The bytes of a step's `after`, if `blobs` may lack them. */
  newBytes?: (step: Step) => Buffer | undefined;
  folders: FolderRequests;
  allOrNone: boolean;
}

export interface Transacted {
  /** With `allOrNone` and a path in another list, only the files that could not be taken back. */
  written: string[];
  conflicts: string[];
  refused: string[];
}

/** The one way in which a tree changes: save the bytes, record the intent, write, and record how it ended. */
export async function transact(transaction: Transaction): Promise<Transacted> {
  const { action, tree, folder, blobs, newBytes, allOrNone } = transaction;
  const view = tree.editor.view();
  const save = (version: Version, bytes: Buffer | undefined) => {
    if (!bytes || version?.type !== "file") return;
    startLog(folder);
    blobs.save(bytes, version.hash);
  };
  const stale: string[] = [];
  const current: Step[] = [];
  await forEachPaced(transaction.steps, (step) => {
    const now = view.read(step.path);
    if (!sameVersion(now.version, step.before)) stale.push(step.path);
    else if (!sameVersion(step.before, step.after)) {
      save(step.before, now.bytes);
      save(step.after, newBytes?.(step));
      current.push(step);
    }
  });
  const plan = planSteps(view, current, transaction.folders);
  const conflicts = [...stale, ...plan.blocked];
  const isEmpty = plan.steps.length + plan.folders.length === 0;
  if (isEmpty || (allOrNone && conflicts.length > 0)) return { written: [], conflicts: conflicts.sort(), refused: [] };

  const folders = plan.folders.map(({ path, before, after }) => ({ path, before, after }));
  appendLine(folder, {
    begin: action,
    root: tree.draftFolder === undefined ? tree.root : null,
    steps: plan.steps,
    folders,
  });
  const progress = await carryOutAndRecord(transaction, plan);
  return {
    written: [...progress.written.keys()].sort(),
    conflicts: [...conflicts, ...progress.conflicts].sort(),
    refused: progress.refused.sort(),
  };
}

async function carryOutAndRecord({ tree, folder, blobs, allOrNone }: Transaction, plan: Plan): Promise<Progress> {
  const progress = new Progress(plan);
  let isWhole = false;
  try {
    await carryOut(tree.editor, blobs, plan, progress, allOrNone);
    isWhole = progress.written.size === plan.steps.length;
    return progress;
  } finally {
    if (allOrNone && !isWhole) await takeBack(tree, blobs, progress);
    const recordEnd = () => appendLine(folder, progress.end());
    // If the end does not fit on the disk, the user's folder itself shows how far the intent got.
    if (tree.draftFolder === undefined || isWhole) ifReachable(recordEnd);
    else recordEnd();
  }
}

/** What cannot be taken back stays in `progress`, and so in the journal, for undo. */
async function takeBack(tree: Tree, blobs: Blobs, progress: Progress): Promise<void> {
  const plan = progress.reversed();
  const back = new Progress(plan);
  try {
    await carryOut(tree.editor, blobs, plan, back, false);
  } catch (error) {
    if (!isSystemError(error)) throw error;
  }
  for (const path of back.written.keys()) progress.written.delete(path);
  for (const path of back.folders) progress.folders.delete(path);
}
