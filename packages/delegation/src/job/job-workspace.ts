import { join } from "node:path";
import { failure, type Outcome, removeTree } from "@understudy/base";
import { applyChanges, openDraft, openTree, type Tree } from "@understudy/changes";
import { openWorkspace, type Workspace } from "@understudy/tools";
import { unappliedAncestors } from "../records/lineage.js";
import { type JobRecord, layersFolder } from "../records/record.js";
import type { JobContext } from "./context.js";
import type { LiveJob } from "./live-job.js";
import { repositoryAround } from "./path-policy.js";

/** A follow-up's draft starts with what the jobs before it have not had applied. */
async function draftOver(
  root: string,
  ancestors: readonly JobRecord[],
  folder: string,
): Promise<Outcome<{ tree: Tree }>> {
  const tree = openDraft(root, join(folder, "draft"));
  for (const ancestor of ancestors) {
    const applied = await applyChanges({ from: ancestor.path("changes"), tree, folder: join(folder, ancestor.id) });
    if (!applied.ok) return failure(applied.code, `The changes of ${ancestor.id} no longer fit. ${applied.message}`);
  }
  return { ok: true, tree };
}

/** The job's own workspace or, with `attempt`, a draft of it whose commands start from the same baseline. */
export async function openJobWorkspace(
  job: LiveJob,
  context: Omit<JobContext, "createModel" | "usage">,
  attempt?: { number: number; of: Workspace },
): Promise<Outcome<{ workspace: Workspace }>> {
  const { record, paths, contract } = job;
  const { options, env, redactor, stateDir, rootPinned } = context;
  const root = contract.workspace;
  const folder = join(record.path("work"), String(attempt?.number ?? 0));
  const opened =
    attempt || contract.isolation === "copy"
      ? await draftOver(root, unappliedAncestors(record, stateDir), folder)
      : { ok: true as const, tree: openTree(root) };
  if (!opened.ok) return opened;
  const { tree } = opened;
  const journalFolder = attempt ? record.attemptFolder(attempt.number) : record.path("changes");
  const runsCommands = contract.mode !== "read_only" && options.tools.enabled.includes("Run");
  const confinement = runsCommands
    ? context.confinement.then((selected) => (selected.ok ? selected.confinement : undefined))
    : undefined;
  const made = await openWorkspace({
    root,
    target: { tree, journalFolder },
    paths,
    enclosing: repositoryAround(root, job.base, { rootPinned, env, options: options.tools }),
    redactor,
    env,
    tools: options.tools,
    limits: options.budgets,
    commands: options.commands,
    confinement,
    commandsWrite: contract.mode === "write",
    layers: attempt?.of.layers,
    stateFolder: layersFolder(stateDir),
    postpone: (deletion) => job.postponed.push(deletion),
    privateFolder: join(folder, "private"),
    reads: job.earlier?.seen,
  });
  if (!made.ok) return made;
  const { workspace } = made;
  async function close() {
    await workspace.close();
    await removeTree(attempt ? folder : record.path("work"));
  }
  return { ok: true, workspace: { ...workspace, close } };
}
