/**
 * A signal that fires with any of the others, or on `abort`, which also lets go of them. `AbortSignal.any` would keep
 * every joined signal alive for as long as the longest lives.
 */
export function eitherSignal(...sources: (AbortSignal | undefined)[]): { signal: AbortSignal; abort(): void } {
  const controller = new AbortController();
  const abort = () => controller.abort();
  for (const source of sources) {
    source?.addEventListener("abort", abort, { signal: controller.signal });
    if (source?.aborted) abort();
  }
  return { signal: controller.signal, abort };
}
