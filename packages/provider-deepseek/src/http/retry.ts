import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { type ApiFailure, type ApiOutcome, aborted } from "./failure.js";

export interface RetryPolicy {
  signal: AbortSignal;
  /** How many retries this kind of failure deserves. */
  retriesFor(failure: ApiFailure): number;
  baseDelayMs: number;
  maxDelayMs: number;
  /** A `Retry-After` beyond this is reported instead of waited for. */
  longestWaitMs: number;
}

class FailedAttempt extends Error {}

/** Repeats `attempt` with exponential backoff and jitter while its failure is one that may pass. */
export async function withRetries<Value extends object>(
  attempt: () => Promise<ApiOutcome<Value>>,
  policy: RetryPolicy,
): Promise<ApiOutcome<Value>> {
  const { signal } = policy;
  let last = aborted() as ApiOutcome<Value>;
  let attempts = 0;
  const worthRetrying = (failure: ApiFailure) =>
    failure.retryable && attempts <= policy.retriesFor(failure) && (failure.retryAfterMs ?? 0) <= policy.longestWaitMs;
  try {
    await pRetry(
      async () => {
        attempts++;
        last = await attempt();
        if (last.ok || !worthRetrying(last)) return;
        if (last.retryAfterMs) await sleep(last.retryAfterMs, undefined, { signal });
        throw new FailedAttempt();
      },
      {
        retries: Number.POSITIVE_INFINITY,
        // The jitter multiplies a delay by one to two.
        randomize: true,
        minTimeout: policy.baseDelayMs,
        maxTimeout: policy.maxDelayMs,
        shouldRetry: ({ error }) => error instanceof FailedAttempt,
        signal,
      },
    );
  } catch (error) {
    if (!signal.aborted) throw error;
    return last.ok ? last : aborted();
  }
  return last.ok || !last.retryable ? last : { ...last, message: last.message + history(last, attempts) };
}

function history({ retryAfterMs }: ApiFailure, attempts: number): string {
  const tried = attempts > 1 ? ` Gave up after ${attempts} attempts.` : "";
  return retryAfterMs ? `${tried} The service asks for a wait of ${Math.ceil(retryAfterMs / 1000)} s.` : tried;
}
