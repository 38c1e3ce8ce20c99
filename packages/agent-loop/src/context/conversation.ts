import type { Toolbox } from "../calls/toolbox.js";
import type { LoopEvent } from "../events.js";
import type { Message } from "../model.js";
import type { LoopBudgets } from "../options.js";
import { compact } from "./compact.js";
import { weigh, weighText } from "./weight.js";

/** A pass that frees less than this costs more in cache misses than it saves. */
const WORTHWHILE_SAVING = 0.2;
/** Reported usage outside these bounds says more about the reporter than about the text. */
const SCALE = { min: 0.5, max: 4 };

/** The system prompt, the first task and the latest task. */
function pinnedMessages(messages: readonly Message[]): Set<Message> {
  const tasks = messages.filter(({ role }) => role === "user");
  return new Set([...messages.filter(({ role }) => role === "system"), ...tasks.slice(0, 1), ...tasks.slice(-1)]);
}

/** The history of one loop. It only grows at its end, except when it is compacted. */
export class Conversation {
  #messages: Message[];
  #weight: number;
  /** Reported tokens for one unit of weight. */
  #scale = 1;
  #thresholdTokens: number;
  readonly #pinned: ReadonlySet<Message>;
  readonly #toolsWeight: number;

  constructor(
    messages: readonly Message[],
    private readonly toolbox: Toolbox,
    private readonly budgets: LoopBudgets,
    private readonly emit: (event: LoopEvent) => void,
  ) {
    this.#messages = [...messages];
    this.#weight = weigh(messages);
    this.#pinned = pinnedMessages(messages);
    this.#toolsWeight = weighText(JSON.stringify(toolbox.definitions));
    this.#thresholdTokens = budgets.max_context_tokens * budgets.compaction_threshold_ratio;
  }

  get messages(): readonly Message[] {
    return this.#messages;
  }

  append(messages: readonly Message[]): void {
    this.#messages.push(...messages);
    this.#weight += weigh(messages);
    this.emit({ type: "history_appended", messages });
  }

  /** `promptTokens` is what the provider counted for the history followed by `pending`. */
  calibrate(promptTokens: number, pending: readonly Message[]): void {
    const scale = promptTokens / (this.#toolsWeight + this.#weight + weigh(pending));
    if (scale > 0) this.#scale = Math.min(Math.max(scale, SCALE.min), SCALE.max);
  }

  /** Compacts when that is due, and says whether the history and `pending` then fit the budget. */
  fit(pending: readonly Message[]): boolean {
    const threshold = this.#roomWithin(this.#thresholdTokens, pending);
    if (this.#weight <= threshold) return true;
    const ceiling = this.#roomWithin(this.budgets.max_context_tokens, pending);
    const worthwhile = this.#weight > ceiling ? ceiling : this.#weight * (1 - WORTHWHILE_SAVING);
    this.#compact(threshold, ceiling, worthwhile);
    return this.#weight <= ceiling;
  }

  /** The provider's window is smaller than the budget: compacts deeper now and earlier from now on. */
  shrinkAfterOverflow(): boolean {
    const refusedTokens = (this.#toolsWeight + this.#weight) * this.#scale;
    this.#thresholdTokens = Math.min(this.#thresholdTokens, refusedTokens * this.budgets.compaction_threshold_ratio);
    const pinned = weigh([...this.#pinned]);
    const half = pinned + (this.#weight - pinned) / 2;
    return this.#compact(half, half, this.#weight - 1);
  }

  #roomWithin(tokens: number, pending: readonly Message[]): number {
    return tokens / this.#scale - this.#toolsWeight - weigh(pending);
  }

  #compact(threshold: number, ceiling: number, worthwhile: number): boolean {
    const plan = { pinned: this.#pinned, threshold, ceiling, describe: this.toolbox.describe };
    const messages = compact(this.#messages, plan);
    const weight = weigh(messages);
    if (weight > worthwhile) return false;
    this.#messages = messages;
    this.#weight = weight;
    this.emit({ type: "history_compacted", messages: [...messages] });
    return true;
  }
}
