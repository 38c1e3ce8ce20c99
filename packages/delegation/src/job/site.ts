import { join } from "node:path";
import { failure, type Outcome } from "@understudy/base";
import { applyChanges, type Journal, openJournal } from "@understudy/changes";
import { openWorkspace, type Workspace } from "@understudy/tools";
import { pathPolicyFor } from "../engine/admit.js";
import { confinementName, type Services } from "../engine/services.js";
import { type Copy, createCopy } from "../isolation/index.js";
import { unappliedAncestors } from "../records/lineage.js";
import type { JobRecord } from "../records/record.js";
import type { LiveJob } from "./live-job.js";

/** The tree that a job works on, and the journal of what it does there. */
export interface Site {
  workspace: Workspace;
  journal: Journal;
}

/** A follow-up's copy starts from the tree as it is now, plus what the jobs before it have not had applied. */
async function makeCopy(job: LiveJob, ancestors: readonly JobRecord[], services: Services): Promise<Outcome<Copy>> {
  const { record, paths, contract, signal } = job;
  const mounted = (await confinementName(services)) === "bubblewrap";
  const folder = record.path("copy");
  job.note({ type: "doing", action: "copying the tree" });
  const copy = await createCopy({ root: contract.workspace, folder, paths, env: services.env, mounted, signal });
  if (!copy.ok) return copy;
  for (const ancestor of ancestors) {
    const from = ancestor.path("changes");
    const paths = pathPolicyFor(ancestor.head.contract, job.base, services);
    const applied = await applyChanges({ from, root: copy.root, folder: join(folder, ancestor.id), paths });
    if (!applied.ok) return failure(applied.code, `The changes of ${ancestor.id} no longer fit. ${applied.message}`);
  }
  return copy;
}

export async function openSite(job: LiveJob, services: Services): Promise<Outcome<Site>> {
  const { record, paths, contract } = job;
  const { options, env, redactor } = services;
  const readOnly = contract.mode === "read_only";
  // Listed before the copy is made, so that a job applied meanwhile is not missed.
  const ancestors = unappliedAncestors(record, services.stateDir);
  // A reader needs a copy only to see what an earlier job changed there.
  const isolated = contract.isolation === "copy" && (!readOnly || ancestors.length > 0);
  const copy = isolated ? await makeCopy(job, ancestors, services) : undefined;
  if (copy && !copy.ok) return copy;
  const tree = { root: copy?.root ?? contract.workspace, origin: copy?.origin };
  const selected = readOnly || !options.tools.enabled.includes("Run") ? undefined : await services.confinement;
  const journal = openJournal({ ...tree, folder: record.path("changes"), paths, env });
  const opened = await openWorkspace({
    ...tree,
    paths,
    redactor,
    env: copy?.env ?? env,
    tools: options.tools,
    limits: options.budgets,
    commands: options.commands,
    confinement: selected?.ok ? selected.confinement : undefined,
    recorder: journal,
    quarantineFolder: record.path("quarantine"),
    reads: job.earlier?.seen,
  });
  return opened.ok ? { ok: true, workspace: opened.workspace, journal } : opened;
}
