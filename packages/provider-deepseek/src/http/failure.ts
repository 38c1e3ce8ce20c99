import { type Failure, failure } from "@understudy/base";

export type FailureCode =
  | "aborted"
  | "bad_response"
  | "connection_failed"
  | "content_refused"
  | "context_overflow"
  | "empty_reply"
  | "forbidden"
  | "insufficient_balance"
  | "invalid_request"
  | "invalid_settings"
  | "not_found"
  | "rate_limited"
  | "redirect_refused"
  | "server_error"
  | "timeout"
  | "too_large"
  | "unauthorized"
  | "unknown_model";

/** Its message names the cause and what to do. No field holds any part of the key. */
export interface ApiFailure extends Failure<FailureCode> {
  /** The HTTP status, when the service answered with an error. */
  status?: number;
  /** The service's own words, unwrapped from any gateway's. */
  complaint?: string;
  /** Whether the same request may succeed later. */
  retryable: boolean;
  retryAfterMs?: number;
}

export type ApiOutcome<Value extends object> = ({ ok: true } & Value) | ApiFailure;

export function permanent(code: FailureCode, message: string): ApiFailure {
  return { ...failure(code, message), retryable: false };
}

export function transient(code: FailureCode, message: string): ApiFailure {
  return { ...failure(code, message), retryable: true };
}

export function aborted(): ApiFailure {
  return permanent("aborted", "The request was cancelled.");
}

export function proxyRefused(): ApiFailure {
  const advice = "Put the right user name and password in the proxy URL.";
  return permanent("connection_failed", `The proxy refused access. ${advice}`);
}

export function notTheApi(): ApiFailure {
  return transient(
    "bad_response",
    "The reply is not in the API's format. Check that the base URL is the API's (it may need `/v1`) and that no proxy answers in its place.",
  );
}

export function tooLarge(maxBytes: number): ApiFailure {
  return permanent("too_large", `The reply is over the limit of ${maxBytes / 2 ** 20} MiB. Ask for something smaller.`);
}
