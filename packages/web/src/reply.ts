import { type Failure, failure, type Outcome } from "@understudy/base";
import type { ApiFailure } from "@understudy/provider-deepseek/web";
import type { StoreErrorCode } from "@understudy/result-store";

export type WebErrorCode = StoreErrorCode | "TOOL_ERROR";
export type WebFailure = Failure<WebErrorCode>;
export type WebReply<Value> = Outcome<{ value: Value }, WebErrorCode>;

export function upstreamFailure({ status, message }: ApiFailure): WebFailure {
  // A gateway may echo a header, with a token of its own that is too short to be known by its shape.
  const masked = message.replace(/\bBearer +[^\s"',;)]+/gi, "Bearer [REDACTED]");
  return failure("TOOL_ERROR", status === undefined ? masked : `API ${status}: ${masked}`);
}
