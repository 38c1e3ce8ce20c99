import { existsSync } from "node:fs";
import type { PathPolicy } from "@understudy/policy";
import { pathPolicyFor } from "../engine/admit.js";
import type { Services } from "../engine/services.js";
import { appendEntry } from "../records/event-log.js";
import type { JobRecord } from "../records/record.js";
import { type Ending, failed } from "../result/ending.js";
import { Tally } from "../result/tally.js";
import type { Entry } from "../schema/events.js";
import type { Earlier } from "./follow-up.js";

export const CANCELLED: Ending = { status: "cancelled", reason: "The job was cancelled. Its changes so far stand." };

/** A job that this process is running. */
export class LiveJob {
  readonly paths: PathPolicy;
  readonly tally = new Tally();
  /** Told of each step, for progress. */
  readonly watchers = new Set<() => void>();
  readonly #controller = new AbortController();
  #interruption = CANCELLED;

  constructor(
    readonly record: JobRecord,
    /** The workspace's path from the root that holds it. */
    readonly base: string,
    readonly earlier: Earlier | undefined,
    private readonly services: Services,
  ) {
    this.paths = pathPolicyFor(this.contract, base, services);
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
  lookAround(): void {
    if (existsSync(this.record.path("cancel"))) this.stop(CANCELLED);
    const { workspace } = this.contract;
    if (!existsSync(workspace)) this.stop(failed(`The workspace ${workspace} was deleted while the job ran.`));
  }

  note(entry: Entry): void {
    this.tally.add(entry);
    this.services.usage.add(entry, this.tally.spend.turns);
    const unsaved = appendEntry(this.record, entry);
    if (unsaved) this.stop(failed(unsaved.message));
    if (entry.type === "turn" || entry.type === "doing") for (const watcher of this.watchers) watcher();
  }
}
