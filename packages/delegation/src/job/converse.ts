import { type LoopEvent, type LoopSpec, type Message, runLoop } from "@understudy/agent-loop";
import type { LoopBudgets } from "@understudy/agent-loop/options";
import { createTools, toolNamesFor, type Workspace } from "@understudy/tools";
import type { Round } from "../checks/checks.js";
import { finishTool } from "../prompt/finish.js";
import { readGuides } from "../prompt/guides.js";
import { describeFiles } from "../prompt/orientation.js";
import { systemPrompt } from "../prompt/system.js";
import { describeChangedFiles, taskMessage } from "../prompt/task.js";
import { type Ending, endingOf } from "../result/ending.js";
import { budgetsFor } from "../schema/contract.js";
import type { Report } from "../schema/report.js";
import type { JobContext } from "./context.js";
import { changedSince } from "./follow-up.js";
import type { LiveJob } from "./live-job.js";
import { toJobEvent } from "./loop-events.js";

/** What one conversation starts from. */
export interface Briefing {
  model: string;
  baseline: Round;
  budgets: LoopBudgets;
  secondsLeft(): number;
  /** How earlier attempts failed, a few lines each. */
  lessons?: readonly string[];
}

async function openingMessages(
  { contract, earlier }: LiveJob,
  workspace: Workspace,
  briefing: Briefing,
  { options, redactor }: Pick<JobContext, "options" | "redactor">,
): Promise<Message[]> {
  const context = earlier?.history.length
    ? ["A follow-up job, with a fresh budget.", describeChangedFiles(await changedSince(earlier, workspace))]
    : await Promise.all([readGuides(workspace), describeFiles(workspace, contract.scope)]);
  const text = taskMessage({
    contract,
    budgets: { ...briefing.budgets, max_wall_seconds: briefing.secondsLeft() },
    commands: contract.mode !== "read_only" && workspace.commands ? options.commands : undefined,
    baseline: briefing.baseline.runs,
    context,
    earlierObjectives: earlier?.objectives ?? [],
    lessons: briefing.lessons ?? [],
  });
  return [...(earlier?.history ?? []), { role: "user", text: redactor.mask(text) }];
}

/** Saves each event and, with each turn, which versions of files the conversation now holds. */
function eventSaver(job: LiveJob, workspace: Workspace, mask: (text: string) => string) {
  let saved: Record<string, string> = {};
  return (event: LoopEvent) => {
    job.note(toJobEvent(event, mask));
    if (event.type !== "history_appended") return;
    const seen = workspace.rememberedReads();
    const news = Object.entries(seen).filter(([path, hash]) => saved[path] !== hash);
    if (news.length > 0) job.note({ type: "seen", files: Object.fromEntries(news) });
    saved = seen;
    job.checkForStop();
  };
}

/** Lets the worker do the job, and gives the ending that its own report supports. */
export async function converse(
  job: LiveJob,
  workspace: Workspace,
  briefing: Briefing & Pick<LoopSpec<Report>, "review" | "onEvent" | "otherCostUsd">,
  context: Pick<JobContext, "options" | "redactor" | "createModel">,
): Promise<Ending> {
  const { mode, effort } = job.contract;
  const { model, budgets, review, otherCostUsd } = briefing;
  const save = eventSaver(job, workspace, context.redactor.mask);
  const onEvent = (event: LoopEvent) => {
    briefing.onEvent?.(event);
    save(event);
  };
  const messages = await openingMessages(job, workspace, briefing, context);
  onEvent({ type: "history_appended", messages });
  const outcome = await runLoop({
    model: context.createModel({ model, effort }),
    tools: createTools(workspace, toolNamesFor(mode, context.options.tools.enabled)),
    finish: finishTool,
    messages: [{ role: "system", text: systemPrompt(mode, workspace.commands) }, ...messages],
    budgets: { ...budgets, max_wall_seconds: briefing.secondsLeft() },
    signal: job.signal,
    review,
    otherCostUsd,
    onEvent,
  });
  return endingOf(outcome, job.interruption, budgetsFor(job.contract, context.options.budgets));
}
