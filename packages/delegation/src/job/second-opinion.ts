import type { LoopEvent } from "@understudy/agent-loop";
import type { ChangeSet } from "@understudy/changes";
import { createTools, maskChanges, toolNamesFor, type Workspace } from "@understudy/tools";
import type { Ending } from "../result/ending.js";
import type { Opinion } from "../review/opinion.js";
import { notReviewed, reviewChange } from "../review/reviewer.js";
import type { CheckReport } from "../schema/result.js";
import type { JobContext } from "./context.js";
import type { Briefing } from "./converse.js";
import type { LiveJob } from "./live-job.js";
import { toJobEvent } from "./loop-events.js";
import type { Unsettled } from "./unsettled.js";

const MAX_TURNS = 30;

interface Reviewable {
  changes: ChangeSet;
  checks: readonly CheckReport[];
}

/** The reviews of one attempt. They are paid from its cost limit, and an unchanged diff is not reviewed twice. */
export class SecondOpinion {
  #costUsd = 0;
  readonly #spentBefore: number;
  #latest: { diff: string; opinion: Opinion } | undefined;
  #wasSentBack = false;

  constructor(
    private readonly job: LiveJob,
    private readonly evidence: { workspace: Workspace; unsettled: Unsettled },
    private readonly briefing: Briefing,
    private readonly context: Pick<JobContext, "options" | "redactor" | "createModel">,
  ) {
    this.#spentBefore = job.tally.spend.cost_usd ?? 0;
  }

  readonly costUsd = () => this.#costUsd;

  /** What goes back to the worker, which happens once. */
  async objection(work: Reviewable, signal: AbortSignal): Promise<string | undefined> {
    if (this.#wasSentBack) return undefined;
    const { findings } = await this.#opinionOn(work, signal);
    if (findings.length === 0) return undefined;
    this.#wasSentBack = true;
    return [...findings, "Mend what is true of this, then Finish again. If it is mistaken, say why there."].join("\n");
  }

  /** Adds the final review to an ending as warnings. The status stays as it is. */
  async addTo(ending: Ending, changes: ChangeSet): Promise<Ending> {
    if (ending.status !== "completed") return { ...ending, review: "Not reviewed, as the job is not completed." };
    const work = { changes, checks: ending.verification ?? [] };
    const { summary, findings, doubts } = await this.#opinionOn(work, this.job.signal);
    return {
      ...ending,
      review: summary,
      unmet: findings,
      warnings: [...(ending.warnings ?? []), ...findings, ...doubts],
    };
  }

  async #opinionOn(work: Reviewable, signal: AbortSignal): Promise<Opinion> {
    const diff = work.changes.diff();
    if (this.#latest?.diff === diff) return this.#latest.opinion;
    const opinion = await this.#ask(work, signal);
    const text = [`Review: ${opinion.summary}`, ...opinion.findings, ...opinion.doubts].join("\n");
    this.job.note({ type: "review", text: this.context.redactor.mask(text) });
    this.#latest = { diff, opinion };
    return opinion;
  }

  async #ask(work: Reviewable, signal: AbortSignal): Promise<Opinion> {
    const { job } = this;
    const { workspace, unsettled } = this.evidence;
    const { options, redactor, createModel } = this.context;
    const { model, budgets, secondsLeft } = this.briefing;
    const max_cost_usd = budgets.max_cost_usd - ((job.tally.spend.cost_usd ?? 0) - this.#spentBefore);
    if (max_cost_usd <= 0) return notReviewed("The job had reached max_cost_usd.");
    const max_turns = Math.min(budgets.max_turns, MAX_TURNS);
    return reviewChange({
      ...work,
      changes: maskChanges(work.changes, redactor),
      contract: job.contract,
      unfinished: {
        objectives: unsettled.contracts.map(({ objective }) => objective),
        paths: [...unsettled.originals.keys()],
      },
      workspace,
      tools: createTools(workspace.forAnotherReader(), toolNamesFor("read_only", options.tools.enabled)),
      model: createModel({ model, effort: job.contract.effort }),
      budgets: { ...budgets, max_turns, max_cost_usd, max_wall_seconds: secondsLeft() },
      mask: redactor.mask,
      signal,
      onEvent: (event) => this.#note(event),
    });
  }

  /** The reviewer's conversation and reads are not the worker's, so a follow-up must not take them over. */
  #note(event: LoopEvent): void {
    if (event.type === "history_appended" || event.type === "history_compacted") return;
    if (event.type === "billed") this.#costUsd += event.usage.costUsd ?? 0;
    const stored = toJobEvent(event, this.context.redactor.mask);
    this.job.note(stored.type === "call" ? { ...stored, read: undefined, words: `review: ${stored.words}` } : stored);
  }
}
