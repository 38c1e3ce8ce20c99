import type { JobEvent } from "../schema/events.js";
import type { JobResult } from "../schema/result.js";
import { addSpend, emptySpend, reportSpend } from "./tally.js";

/** The totals of one server process. A request counts once it reaches the model. */
export class SessionUsage {
  readonly #spend = emptySpend();
  #delegations = 0;

  add(event: JobEvent, turnsOfJob: number): void {
    addSpend(this.#spend, event);
    if (event.type === "turn" && turnsOfJob === 1) this.#delegations += 1;
  }

  report(): JobResult["session_usage"] {
    const total_tokens = this.#spend.prompt_tokens + this.#spend.completion_tokens;
    return { delegations: this.#delegations, ...reportSpend(this.#spend), total_tokens, since: "server start" };
  }
}
