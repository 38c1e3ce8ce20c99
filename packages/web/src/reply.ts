import type { Failure } from "@understudy/provider-deepseek/web";
import type { StoreErrorCode } from "@understudy/result-store";

export type WebFailure = { ok: false; code: StoreErrorCode | "TOOL_ERROR"; message: string };
export type WebReply<Value> = { ok: true; value: Value } | WebFailure;

export function upstreamFailure({ status, message }: Failure): WebFailure {
  return { ok: false, code: "TOOL_ERROR", message: status === undefined ? message : `API ${status}: ${message}` };
}
