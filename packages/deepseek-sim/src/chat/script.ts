import type { RecordedRequest } from "../record.js";
import type { FaultName } from "./faults.js";
import type { ReplyStep } from "./reply.js";
import type { ChatBody } from "./request-schema.js";

export interface FaultStep {
  fault: FaultName;
  /** Adds a `Retry-After` header to an HTTP error. */
  retryAfterSeconds?: number;
}

export type Step = ReplyStep | FaultStep;

export type ChatRequest = RecordedRequest & { body: ChatBody };

/** A request that the service would reject uses no step. */
export type Script = readonly Step[] | ((request: ChatRequest) => Step | Promise<Step>);

export interface ChatOptions {
  script?: Script;
  /** Model names to accept beside DeepSeek's own. */
  models?: readonly string[];
  contextTokens?: number;
  /** `false` keeps the bodies out of `requests`, for long runs. A script function still sees each one. */
  keepBodies?: boolean;
}
