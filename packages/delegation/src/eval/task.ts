import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { abbreviate, failure, type Outcome, removeTree } from "@understudy/base";
import { isRefusalCode } from "@understudy/policy";
import { summaryOf } from "../checks/check-run.js";
import { openDelegator } from "../engine/delegator.js";
import type { Progress } from "../engine/wait.js";
import { readEvents } from "../records/event-log.js";
import { JobRecord, layersFolder } from "../records/record.js";
import { boundResult } from "../result/bound.js";
import { type JobRequest, REQUEST_LIMITS } from "../schema/request.js";
import type { JobResult } from "../schema/result.js";
import type { Checkout } from "./checkout.js";
import { type Candidate, type Commit, readCommit } from "./commits.js";
import { checkCommit, checkWithTestsOf, firstRed, type Grader, type Reference, whyUnsolved } from "./grade.js";
import type { Origin } from "./origin.js";
import type { SkippedCommit, TaskResult } from "./report.js";

const MAX_SUBJECT_CHARS = 100;

export type Stage = "preparing" | "checking the commit" | "working" | "grading";

export interface TaskContext extends Grader {
  origin: Origin;
  checkout: Checkout;
  /** What each job asks for, beside its objective. */
  job: Omit<JobRequest, "objective">;
  /** What the whole evaluation may still spend. */
  costLeftUsd: number;
  onStage(stage: Stage, job?: Progress): void;
}

type Skip = Pick<SkippedCommit, "skipped" | "detail">;

export const costLimitReached = () => failure("cost_limit", "It reached its cost limit. Raise that to go on.");

/** Shows the parent in the checkout, and finds out whether the commit's tests tell its fix from no fix. */
async function vet(commit: Commit, context: TaskContext): Promise<Outcome<Skip | { reference: Reference }>> {
  const skip = (skipped: Skip["skipped"], detail: string) => ({ ok: true as const, skipped, detail });
  if (!commit.message) return skip("no_message", "Its message is empty.");
  const switched = await context.checkout.switchTo(commit.parent);
  if (!switched.ok) return skip("unreadable", `Git could not check out its parent: ${switched.message}`);
  if (!existsSync(context.services.root)) return skip("unreadable", "Its parent lacks the workspace's folder.");
  const copy = await context.checkout.findCopyOf(commit);
  if (copy) return skip("fix_is_installed", `The worker could read its lines in ${copy}.`);
  context.onStage("checking the commit");
  const withFix = await checkCommit(context, commit);
  if (!withFix.ok) return withFix;
  const red = firstRed(withFix.runs);
  if (red) return skip("fails_with_fix", summaryOf(red));
  const withoutFix = await checkWithTestsOf(context, commit);
  if (!withoutFix.ok) return withoutFix;
  if (!firstRed(withoutFix.runs)) return skip("passes_without_fix", "Its tests pass on the parent too.");
  return { ok: true, reference: { withFix: withFix.runs, withoutFix: withoutFix.runs } };
}

/** An isolated job, so that the checkout stays as it is. Its log and diff are saved for the user. */
async function delegate(commit: Commit, { services, job, costLeftUsd, signal, onStage }: TaskContext) {
  const { stateDir, redactor } = services;
  // The job before this one built later code, which its mirror and build caches may still hold.
  const forgetLayers = () => removeTree(layersFolder(stateDir));
  await forgetLayers();
  const delegator = openDelegator(services);
  try {
    const request = {
      ...job,
      // Masked here, since a job takes a secret in its objective to be meant for the worker.
      objective: abbreviate(redactor.mask(commit.message), REQUEST_LIMITS.objectiveChars),
      may_change_tests: commit.rewritesTests,
    };
    // A lower cap on the job would be told to the worker, and change what is measured.
    const outOfMoney = new AbortController();
    let turn = 0;
    const result = await delegator.delegate(request, {
      signal: AbortSignal.any([signal, outOfMoney.signal]),
      onProgress(progress) {
        if (progress.turn > turn && (progress.cost_usd ?? 0) >= costLeftUsd) outOfMoney.abort();
        turn = progress.turn;
        onStage("working", progress);
      },
    });
    if (result.status === "running") throw new Error("A wait without a limit ended before its job.");
    for (const view of ["log", "diff"] as const) {
      const read = result.job_id ? await delegator.text(result.job_id, { view }) : undefined;
      if (read?.ok) writeFileSync(join(stateDir, `${commit.id}.${view}`), read.text);
    }
    return result;
  } finally {
    await delegator.close();
    await forgetLayers();
  }
}

function figuresOf(result: JobResult, record: JobRecord) {
  const { events } = readEvents(record);
  const { turns, tool_calls, cost_usd, duration_seconds } = result.metrics;
  const messages = events.flatMap((event) => (event.type === "messages" ? event.messages : []));
  return {
    turns,
    tool_calls,
    refused_calls: events.filter((event) => event.type === "call" && isRefusalCode(event.error)).length,
    cost_usd,
    duration_seconds,
    chars_read: messages.reduce((sum, { role, text }) => sum + (role === "tool" ? text.length : 0), 0),
    chars_returned: JSON.stringify(boundResult(result)).length,
  };
}

/** A failure ends the evaluation. If the signal has aborted meanwhile, whatever this gives means nothing. */
export async function playCommit(
  candidate: Candidate,
  context: TaskContext,
): Promise<Outcome<{ outcome: TaskResult | SkippedCommit }>> {
  const { services } = context;
  context.onStage("preparing");
  const commit = await readCommit(context.origin, candidate);
  const subject = abbreviate(services.redactor.mask(commit?.message.split("\n", 1)[0] ?? ""), MAX_SUBJECT_CHARS);
  const named = { commit: candidate.id, subject };
  const skip = ({ skipped, detail }: Skip) => ({ ok: true as const, outcome: { ...named, skipped, detail } });
  if (!commit) return skip({ skipped: "unreadable", detail: "Git lacks some of its objects." });
  const vetted = await vet(commit, context);
  if (!vetted.ok) return vetted;
  if ("skipped" in vetted) return skip(vetted);

  const result = await delegate(commit, context);
  const { status, reason = "", metrics, job_id } = result;
  if (status === "cancelled") return costLimitReached();
  // Where the API never answered, as with a wrong key, every later job would fail too.
  if (!job_id || (status === "failed" && metrics.prompt_tokens === 0)) return failure("job_failed", reason);
  if (status === "failed" || metrics.turns === 0) return skip({ skipped: "job_failed", detail: reason });

  context.onStage("grading");
  const opened = JobRecord.open(services.stateDir, job_id);
  if (!opened.ok) return opened;
  const graded = await checkWithTestsOf(context, commit, opened.record.path("changes"));
  if (!graded.ok) return graded;
  const cause = whyUnsolved(graded.runs, vetted.reference, commit);
  const figures = figuresOf(result, opened.record);
  return { ok: true, outcome: { ...named, solved: !cause, cause, status, reason: result.reason, ...figures } };
}
