const FIRST_PAUSE_MS = 30_000;
const LONGEST_PAUSE_MS = 10 * 60_000;

/** Leaves a failing model alone, twice as long each time. */
export class Pause {
  #until = 0;
  #lastMs = 0;
  #cause = "";

  /** Why the model is not to be asked now, if it is not. */
  get cause(): string | undefined {
    return performance.now() < this.#until ? this.#cause : undefined;
  }

  start(cause: string): void {
    // Parallel requests that fail together are one failure.
    if (this.cause !== undefined) return;
    this.#lastMs = Math.min(LONGEST_PAUSE_MS, this.#lastMs * 2 || FIRST_PAUSE_MS);
    this.#until = performance.now() + this.#lastMs;
    this.#cause = cause;
  }

  reset(): void {
    this.#until = 0;
    this.#lastMs = 0;
  }
}
