import { type Conclusion, type LoopEvent, type Message, runLoop } from "@understudy/agent-loop";
import { createTools, toolNamesFor, type Workspace } from "@understudy/tools";
import type { CheckRun, Checks } from "../checks/checks.js";
import { describeFailures, redRuns } from "../checks/feedback.js";
import type { Services } from "../engine/services.js";
import { finishTool, type Report } from "../prompt/finish.js";
import { describeFiles, readGuide } from "../prompt/orientation.js";
import { systemPrompt } from "../prompt/system.js";
import { describeChangedFiles, taskMessage } from "../prompt/task.js";
import { type Ending, endingOf, toReport } from "../result/ending.js";
import { budgetsFor } from "../schema/contract.js";
import { changedSince } from "./follow-up.js";
import type { LiveJob } from "./live-job.js";
import { toEntry } from "./loop-events.js";

const MAX_SECOND_CHANCES = 2;

export interface Bench {
  workspace: Workspace;
  checks: Checks;
  baseline: CheckRun[];
  secondsLeft(): number;
}

async function openingMessages(job: LiveJob, bench: Bench, { options, redactor }: Services): Promise<Message[]> {
  const { contract, earlier } = job;
  const { workspace, baseline } = bench;
  const context = earlier?.history.length
    ? ["A follow-up job, with a fresh budget.", describeChangedFiles(await changedSince(earlier, workspace))]
    : await Promise.all([readGuide(workspace), describeFiles(workspace, contract.scope)]);
  const earlierObjectives = earlier?.objectives ?? [];
  const budgets = { ...budgetsFor(contract, options.budgets), max_wall_seconds: bench.secondsLeft() };
  const commands = contract.mode !== "read_only" && workspace.commands ? options.commands : undefined;
  const text = redactor.mask(taskMessage({ contract, budgets, commands, baseline, context, earlierObjectives }));
  return [...(earlier?.history ?? []), { role: "user", text }];
}

/** Saves each event and, with each turn, which versions of files the conversation now holds. */
function eventSaver(job: LiveJob, workspace: Workspace, { redactor }: Services) {
  let saved: Record<string, string> = {};
  return (event: LoopEvent) => {
    job.note(toEntry(event, redactor.mask));
    if (event.type !== "history_appended") return;
    const seen = workspace.rememberedReads();
    const news = Object.entries(seen).filter(([path, hash]) => saved[path] !== hash);
    if (news.length > 0) job.note({ type: "seen", files: Object.fromEntries(news) });
    saved = seen;
    job.lookAround();
  };
}

/** Lets the worker do the job. `after` holds the checks' runs when they have already seen the final tree. */
export async function converse(
  job: LiveJob,
  bench: Bench,
  services: Services,
): Promise<{ ending: Ending; after?: CheckRun[] }> {
  const { contract } = job;
  const { workspace, checks } = bench;
  const { tools } = services.options;
  const budgets = budgetsFor(contract, services.options.budgets);
  const names = toolNamesFor(contract.mode, tools.enabled).filter((name) => name !== "Run" || workspace.commands);
  const onEvent = eventSaver(job, workspace, services);
  const messages = await openingMessages(job, bench, services);
  onEvent({ type: "history_appended", messages });

  let after: CheckRun[] | undefined;
  let chancesLeft = MAX_SECOND_CHANCES;
  async function review(conclusion: Conclusion<Report>, signal: AbortSignal) {
    const runs = await checks.run("after", signal);
    const red = redRuns(runs);
    const { status } = toReport(conclusion);
    // A worker that knew of the failure and said so would only say it again.
    const admitted = status === "blocked" || (status === "partial" && !red.some(({ fresh }) => fresh));
    if (red.length === 0 || admitted || chancesLeft-- === 0) {
      after = runs;
      return undefined;
    }
    return `The server ran the checks, and they fail. Fix the cause, or Finish as partial.\n${describeFailures(red)}`;
  }

  const outcome = await runLoop({
    model: services.createModel(contract),
    tools: createTools(workspace, names).map((tool) => (tool.name === "Run" ? checks.watch(tool) : tool)),
    finish: finishTool,
    messages: [{ role: "system", text: systemPrompt(contract.mode) }, ...messages],
    budgets: { ...budgets, max_wall_seconds: bench.secondsLeft() },
    signal: job.signal,
    review: contract.mode === "write" ? review : undefined,
    onEvent,
  });
  return { ending: endingOf(outcome, job.interruption, budgets.max_wall_seconds), after };
}
