import type { Failure } from "@understudy/provider-deepseek/web";
import type { StoreErrorCode } from "@understudy/result-store";

export type WebFailure = { ok: false; code: StoreErrorCode | "TOOL_ERROR"; message: string };
export type WebReply<Value> = { ok: true; value: Value } | WebFailure;

export function upstreamFailure({ status, message }: Failure): WebFailure {
  // A gateway may echo a header, with a token of its own that is too short to be known by its shape.
  const masked = message.replace(/\bBearer +[^\s"',;)]+/gi, "Bearer [REDACTED]");
  return { ok: false, code: "TOOL_ERROR", message: status === undefined ? masked : `API ${status}: ${masked}` };
}
