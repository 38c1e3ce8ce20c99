import pThrottle from "p-throttle";

/** A little over a second, since requests can arrive closer together than they left. */
const WINDOW_MS = 1050;

/** The result resolves when one more request may start, in order of arrival, or as soon as its signal aborts. */
export function createPacer(perSecond: number): (signal: AbortSignal) => Promise<void> {
  const takeSlot = pThrottle({ limit: perSecond, interval: WINDOW_MS, strict: true })(() => {});
  let queue = Promise.resolve();
  return (signal) =>
    new Promise((resolve) => {
      const start = () => {
        signal.removeEventListener("abort", start);
        resolve();
      };
      signal.addEventListener("abort", start);
      // Only the head of the queue books a slot, so callers who gave up do not delay those behind them.
      queue = queue.then(() => (signal.aborted ? undefined : takeSlot())).then(start);
    });
}
