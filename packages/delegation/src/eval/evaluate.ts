import { mkdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { catchDiskErrors, type Failure, failure, isWithin, type Outcome, realPathOf } from "@understudy/base";
import { closeFolders, moveEnvironment } from "@understudy/confinement/checkout";
import { createPathPolicy } from "@understudy/policy";
import { watchProjectSecrets } from "@understudy/tools";
import { admit } from "../engine/admit.js";
import { createServices, type DelegatorSpec, type Services } from "../engine/services.js";
import type { Progress } from "../engine/wait.js";
import type { JobRequest } from "../schema/request.js";
import { openCheckout } from "./checkout.js";
import { COMMIT_LIMITS, candidatesIn } from "./commits.js";
import { findInstalled } from "./installed.js";
import { type Origin, openOrigin } from "./origin.js";
import { type EvalReport, type SkippedCommit, type TaskResult, totalsOf } from "./report.js";
import { openStore, type Store } from "./store.js";
import { costLimitReached, playCommit, type Stage, type TaskContext } from "./task.js";

/** Past this many commits in a row that cannot be played, the installed packages no longer fit the history. */
const MAX_BROKEN_IN_A_ROW = 10;
const BROKEN: readonly SkippedCommit["skipped"][] = ["unreadable", "fails_with_fix", "job_failed"];

type JobOption = "model" | "effort" | "attempts" | "escalate_to" | "review" | "max_turns" | "max_wall_seconds";

export interface EvalRequest {
  /** The test commands. They check each job, and grade it with the commit's tests in place. */
  verification: string[];
  job: Pick<JobRequest, JobOption>;
  /** How many tasks to run. */
  commits: number;
  /** For all jobs together, earlier sittings included. */
  max_cost_usd: number;
  /** More untracked paths that the tests need: absolute, or from the workspace. */
  keep: string[];
  /** Do not continue an unfinished evaluation. */
  restart: boolean;
  /** More that must be the same for an evaluation to be continued, such as the endpoint. */
  identity?: unknown;
}

export interface EvalProgress {
  /** Tasks graded so far. */
  done: number;
  commit: string;
  stage: Stage;
  job?: Progress;
}

export interface EvalWatcher {
  signal: AbortSignal;
  onContinue?(earlierTasks: number): void;
  onProgress?(progress: EvalProgress): void;
  onOutcome?(outcome: TaskResult | SkippedCommit): void;
}

const isTask = (outcome: TaskResult | SkippedCommit) => "solved" in outcome;
const isSkip = (outcome: TaskResult | SkippedCommit) => "skipped" in outcome;
const isBroken = (outcome: TaskResult | SkippedCommit) => isSkip(outcome) && BROKEN.includes(outcome.skipped);

/** The services as they are for the checkout, with every way to the user's repository and the network closed. */
function servicesAt(top: string, { origin, store }: { origin: Origin; store: Store }, services: Services): Services {
  const { options } = services;
  return {
    ...services,
    root: resolve(top, origin.prefix),
    stateDir: store.folder,
    env: moveEnvironment({ from: origin.top, to: top }, services.env),
    options: {
      ...options,
      commands: { ...options.commands, allow_network: false },
      // The cost so far is read from the records, so none may expire on its own.
      records: { ...options.records, retention_days: Infinity, max_state_bytes: Infinity },
    },
    confinement: services.confinement.then((selected) =>
      selected.ok
        ? { ok: true, confinement: closeFolders(selected.confinement, origin.folders, store.folder) }
        : selected,
    ),
  };
}

/** Takes commits until there are enough tasks, or none is left. Gives the cause if it stopped before that. */
async function playCommits(
  request: EvalRequest,
  context: Omit<TaskContext, "costLeftUsd" | "onStage">,
  { progress, save, spent }: Store,
  watcher: EvalWatcher,
): Promise<Failure | undefined> {
  // The API may answer this time.
  progress.outcomes = progress.outcomes.filter((each) => !isSkip(each) || each.skipped !== "job_failed");
  const { outcomes } = progress;
  const known = new Set(outcomes.map(({ commit }) => commit));
  for await (const candidate of candidatesIn(context.origin, progress.head)) {
    const done = outcomes.filter(isTask).length;
    const brokenInARow = outcomes.length - 1 - outcomes.findLastIndex((each) => !isBroken(each));
    if (done >= request.commits || brokenInARow >= MAX_BROKEN_IN_A_ROW) break;
    if (known.has(candidate.id)) continue;
    const costLeftUsd = request.max_cost_usd - (spent().cost_usd ?? 0);
    if (costLeftUsd <= 0) return costLimitReached();
    const onStage = (stage: Stage, job?: Progress) => watcher.onProgress?.({ done, commit: candidate.id, stage, job });
    const played = await catchDiskErrors("Running a task", () =>
      playCommit(candidate, { ...context, costLeftUsd, onStage }),
    );
    if (watcher.signal.aborted) break;
    if (!played.ok) return played;
    outcomes.push(played.outcome);
    save();
    watcher.onOutcome?.(played.outcome);
    if (outcomes.filter(isTask).length >= request.commits) break;
  }
  if (watcher.signal.aborted) return failure("cancelled", "It was interrupted.");
  progress.finished = true;
  save();
  return undefined;
}

function warningsOf({ progress, spent }: Store, { commits }: EvalRequest): string[] {
  const { outcomes, finished } = progress;
  const tasks = outcomes.filter(isTask).length;
  const gaveUp = outcomes.length >= MAX_BROKEN_IN_A_ROW && outcomes.slice(-MAX_BROKEN_IN_A_ROW).every(isBroken);
  const shortage = gaveUp
    ? `The search ended after ${MAX_BROKEN_IN_A_ROW} commits in a row that could not be used.`
    : `No further commit among the last ${COMMIT_LIMITS.searched} is small and changes both tests and source.`;
  return [
    ...(finished && tasks < commits ? [`Found ${tasks} of the ${commits} tasks asked for. ${shortage}`] : []),
    ...(spent().unpriced_tokens ? ["A model has no price, so the cost limit is off. Add it to prices.models."] : []),
  ];
}

/** Replays the repository's recent commits as jobs, and grades each with the commit's own tests. */
export async function evaluate(
  spec: DelegatorSpec,
  request: EvalRequest,
  watcher: EvalWatcher,
): Promise<Outcome<{ report: EvalReport }>> {
  const services = createServices(spec);
  const { root, env, options, redactor, stateDir } = services;
  const { verification, keep, restart } = request;
  const { signal } = watcher;
  const job = { ...request.job, mode: "write", isolation: "copy", verification } as const;
  if (options.commands.confinement === "none") {
    return failure("no_confinement", 'With confinement "none", a command could read the answers. Set it to "auto".');
  }
  const opened = await openOrigin(root, env);
  if (!opened.ok) return opened;
  const { origin } = opened;
  if (isWithin(realPathOf(stateDir) ?? stateDir, origin.top)) {
    return failure("bad_state_folder", "The state folder is in the repository. Set DEEPSEEK_MCP_STATE_DIR outside it.");
  }
  const admitted = await admit({ ...job, objective: "" }, undefined, services);
  if (!admitted.ok) return admitted;
  const found = await findInstalled(origin, keep);
  if (!found.ok) return found;
  // The checkout has none of today's secret files, and an old commit may hold their values.
  await watchProjectSecrets(root, {
    paths: createPathPolicy({ root, options: options.tools }),
    redactor,
    env,
  }).catchUp();

  return catchDiskErrors(`Keeping the eval's files under ${stateDir}`, async () => {
    const identity = [admitted.contract, options, keep, request.identity];
    const retentionDays = options.records.retention_days;
    const stored = await openStore({ stateDir, identity, head: origin.head, restart, retentionDays });
    if (!stored.ok) return stored;
    const { store } = stored;
    try {
      const { progress, folder } = store;
      if (progress.outcomes.length > 0) watcher.onContinue?.(progress.outcomes.filter(isTask).length);
      // Some tools go by the name of the project's folder.
      const top = join(store.workFolder, "at", basename(origin.top));
      mkdirSync(top, { recursive: true });
      const context = {
        origin,
        checkout: openCheckout(origin, top, found.installed, signal),
        services: servicesAt(top, { origin, store }, services),
        folder: join(store.workFolder, "grading"),
        verification,
        job,
        signal,
      };
      const stop = await playCommits(request, context, store, watcher);
      const tasks = progress.outcomes.filter(isTask);
      const report = {
        stopped: stop && { code: stop.code, message: stop.message },
        head: progress.head,
        model: admitted.contract.model,
        folder,
        totals: totalsOf(tasks, store.spent().cost_usd),
        warnings: warningsOf(store, request),
        tasks,
        skipped: progress.outcomes.filter(isSkip),
      };
      return { ok: true as const, report };
    } finally {
      await store.close();
    }
  });
}
