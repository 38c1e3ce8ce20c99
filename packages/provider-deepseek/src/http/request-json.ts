import type { Fields } from "@understudy/base";
import type { ApiRequest, Client } from "./client.js";
import { type ApiFailure, type ApiOutcome, notTheApi, transient } from "./failure.js";
import { parseFields } from "./json.js";
import { type RetryPolicy, withRetries } from "./retry.js";
import { Timeout } from "./timeout.js";

export const MAX_BODY_BYTES = 64 * 2 ** 20;

export interface JsonRequest<Value extends object> extends Pick<ApiRequest, "path" | "versioned" | "body"> {
  /** Covers pacing, every attempt and the waits between them. */
  timeoutSeconds: number;
  signal?: AbortSignal;
  retriesFor: RetryPolicy["retriesFor"];
  /** Resolves when the next attempt may start, or the signal aborts. */
  pace?(signal: AbortSignal): Promise<void>;
  read(body: Fields): ApiOutcome<Value>;
}

export async function requestJson<Value extends object>(
  client: Client,
  request: JsonRequest<Value>,
): Promise<ApiOutcome<Value>> {
  const { path, versioned, body, timeoutSeconds, retriesFor } = request;
  const timeout = new Timeout(timeoutSeconds * 1000, request.signal);
  const { signal } = timeout;
  let lastFailure: ApiFailure | undefined;

  async function attempt(): Promise<ApiOutcome<Value>> {
    await request.pace?.(signal);
    const answer = await client.send({ path, versioned, body, signal, maxBytes: MAX_BODY_BYTES });
    const result = answer.ok ? read(parseFields(answer.text)) : answer;
    if (!result.ok && result.code !== "aborted") lastFailure = result;
    return result;
  }

  function read(fields: Fields | undefined): ApiOutcome<Value> {
    if (!fields) return notTheApi();
    return fields.error ? client.explain(fields.error) : request.read(fields);
  }

  const policy = { signal, retriesFor, baseDelayMs: 250, maxDelayMs: 4000, longestWaitMs: timeoutSeconds * 1000 };
  const result = await withRetries(attempt, policy).finally(() => timeout.release());
  if (result.ok) return result;
  const silence = `No complete reply came within ${timeoutSeconds} s. Try again, or raise the timeout.`;
  const expired = lastFailure
    ? { ...lastFailure, message: `${lastFailure.message} Gave up after ${timeoutSeconds} s.` }
    : transient("timeout", silence);
  return client.mentionProxy(timeout.expired ? expired : result);
}
