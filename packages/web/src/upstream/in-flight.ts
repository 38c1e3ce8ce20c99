import { failure } from "@understudy/base";
import type { WebReply } from "../reply.js";

type Flight<Value> = { reply: Promise<WebReply<Value>>; controller: AbortController; waiting: number };

const CANCELLED = failure("TOOL_ERROR", "The call was cancelled.");

/** Lets identical requests share one run, which is cancelled only when nobody waits for it any more. */
export class InFlight<Value> {
  readonly #flights = new Map<string, Flight<Value>>();

  /** With `fresh`, starts a new run even if one is under way; later callers join the new one. */
  async join(
    key: string,
    start: (signal: AbortSignal) => Promise<WebReply<Value>>,
    { fresh, signal }: { fresh: boolean; signal?: AbortSignal },
  ): Promise<WebReply<Value>> {
    if (signal?.aborted) return CANCELLED;
    const flight = (!fresh && this.#flights.get(key)) || this.#takeOff(key, start);
    flight.waiting++;
    let leave = () => {};
    const cancelled = new Promise<typeof CANCELLED>((resolve) => {
      leave = () => resolve(CANCELLED);
    });
    signal?.addEventListener("abort", leave);
    try {
      return await Promise.race([flight.reply, cancelled]);
    } finally {
      signal?.removeEventListener("abort", leave);
      if (--flight.waiting === 0) {
        if (this.#flights.get(key) === flight) this.#flights.delete(key);
        if (signal?.aborted) flight.controller.abort();
      }
    }
  }

  #takeOff(key: string, start: (signal: AbortSignal) => Promise<WebReply<Value>>): Flight<Value> {
    const controller = new AbortController();
    const flight = { reply: start(controller.signal), controller, waiting: 0 };
    this.#flights.set(key, flight);
    return flight;
  }
}
