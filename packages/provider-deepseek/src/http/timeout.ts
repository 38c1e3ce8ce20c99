/** A signal that aborts with its parent or when a timer runs out. `AbortSignal.any` leaks on a long-lived parent. */
export class Timeout {
  readonly #controller = new AbortController();
  readonly #parent: AbortSignal | undefined;
  readonly #abort = () => this.#controller.abort();
  readonly signal: AbortSignal = this.#controller.signal;
  #timer: NodeJS.Timeout;

  constructor(milliseconds: number, parent?: AbortSignal) {
    this.#parent = parent;
    this.#timer = setTimeout(this.#abort, milliseconds);
    if (parent?.aborted) this.#abort();
    else parent?.addEventListener("abort", this.#abort);
  }

  get expired(): boolean {
    return this.signal.aborted && !this.#parent?.aborted;
  }

  /** Starts the same wait afresh. */
  renew(): void {
    this.#timer.refresh();
  }

  replace(milliseconds: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#abort, milliseconds);
  }

  release(): void {
    clearTimeout(this.#timer);
    this.#parent?.removeEventListener("abort", this.#abort);
  }
}
