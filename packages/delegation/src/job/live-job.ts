import { existsSync } from "node:fs";
import type { PathPolicy } from "@understudy/policy";
import { appendEvent } from "../records/event-log.js";
import type { JobRecord } from "../records/record.js";
import { type Ending, failed } from "../result/ending.js";
import { Tally } from "../result/tally.js";
import type { JobEvent } from "../schema/events.js";
import type { JobContext } from "./context.js";
import type { Earlier } from "./follow-up.js";
import { pathPolicyFor } from "./path-policy.js";

export const CANCELLED: Ending = { status: "cancelled", reason: "The job was cancelled. Its changes so far stand." };

/** A job that this process is running. */
export class LiveJob {
  readonly paths: PathPolicy;
  readonly tally = new Tally();
  /** Told of each step, for progress. */
  readonly watchers = new Set<() => void>();
  /** Deletions that the result need not wait for. */
  readonly postponed: (() => Promise<void>)[] = [];
  readonly #controller = new AbortController();
  #interruption = CANCELLED;

  constructor(
    readonly record: JobRecord,
    /** The workspace's path from the root that holds it. */
    readonly base: string,
    readonly earlier: Earlier | undefined,
    private readonly context: Pick<JobContext, "options" | "usage">,
  ) {
    this.paths = pathPolicyFor(this.contract, base, context.options.tools);
  }

  get contract() {
    return this.record.head.contract;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** How the job ends once `signal` has aborted. */
  get interruption(): Ending {
    return this.#interruption;
  }

  /** The first cause stands. */
  stop(ending: Ending): void {
    if (this.signal.aborted) return;
    this.#interruption = ending;
    this.#controller.abort();
  }

  /** Looks for the causes to stop that come from outside this process. */
  checkForStop(): void {
    if (existsSync(this.record.path("cancel"))) this.stop(CANCELLED);
    const { workspace } = this.contract;
    if (!existsSync(workspace)) this.stop(failed(`The workspace ${workspace} was deleted while the job ran.`));
  }

  note(event: JobEvent): void {
    this.tally.add(event);
    this.context.usage.add(event, this.tally.spend.turns);
    const unsaved = appendEvent(this.record, event);
    if (unsaved) this.stop(failed(unsaved.message));
    if (event.type === "turn" || event.type === "doing") for (const watcher of this.watchers) watcher();
  }
}
