import { setMaxListeners } from "node:events";

/** Long enough for a command to be killed and its changes recorded. */
const GRACE_MS = 5000;

const outOfTime = () => new DOMException("The job ran out of time.", "TimeoutError");

/** The caller's signal and the wall limit as one signal. */
export interface Deadline {
  passed(): boolean;
  elapsedSeconds(): number;
  /** Gives `undefined` when the work rejects after the deadline, or still runs a grace period later. */
  run<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value | undefined>;
  dispose(): void;
}

/** Runs `work` with a signal that also aborts after `seconds`, and says whether it came to that. */
export async function withinSeconds<Value>(
  seconds: number,
  parent: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<{ value: Value; expired: boolean }> {
  const controller = new AbortController();
  const cancel = () => controller.abort(parent.reason);
  const timer = setTimeout(() => controller.abort(outOfTime()), seconds * 1000);
  parent.addEventListener("abort", cancel);
  try {
    return { value: await work(controller.signal), expired: controller.signal.aborted && !parent.aborted };
  } finally {
    clearTimeout(timer);
    parent.removeEventListener("abort", cancel);
  }
}

export function startDeadline(seconds: number, caller: AbortSignal | undefined): Deadline {
  const started = performance.now();
  const controller = new AbortController();
  const { signal } = controller;
  // Each read of a batch may listen.
  setMaxListeners(0, signal);

  const waiting = new Set<() => void>();
  let graceTimer: NodeJS.Timeout | undefined;
  function abort(reason: unknown): void {
    controller.abort(reason);
    graceTimer ??= setTimeout(() => {
      for (const giveUp of waiting) giveUp();
    }, GRACE_MS);
  }
  const expire = () => abort(outOfTime());
  const cancel = () => abort(caller?.reason);
  const wallTimer = setTimeout(expire, seconds * 1000);
  caller?.addEventListener("abort", cancel);
  if (caller?.aborted) cancel();

  const elapsedSeconds = () => (performance.now() - started) / 1000;
  return {
    elapsedSeconds,
    passed() {
      // The timer cannot fire while work keeps the event loop busy.
      if (!signal.aborted && elapsedSeconds() >= seconds) expire();
      return signal.aborted;
    },
    async run(work) {
      if (signal.aborted) return undefined;
      let giveUp = () => {};
      const abandoned = new Promise<undefined>((resolve) => {
        giveUp = () => resolve(undefined);
      });
      waiting.add(giveUp);
      try {
        return await Promise.race([work(signal), abandoned]);
      } catch (error) {
        if (signal.aborted) return undefined;
        throw error;
      } finally {
        waiting.delete(giveUp);
      }
    },
    dispose() {
      clearTimeout(wallTimer);
      clearTimeout(graceTimer);
      caller?.removeEventListener("abort", cancel);
    },
  };
}
