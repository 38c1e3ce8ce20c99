import pLimit from "p-limit";

export type Release = () => void;

/** A first-come queue whose waiters can leave: a cancelled job must not wait for its turn in order to end. */
export function createSlots(count: number) {
  const limit = pLimit(count);
  return (signal: AbortSignal) =>
    new Promise<Release | undefined>((resolve) => {
      if (signal.aborted) return resolve(undefined);
      signal.addEventListener("abort", () => resolve(undefined), { once: true });
      void limit(() => (signal.aborted ? undefined : new Promise<void>((release) => resolve(release))));
    });
}
