import type { Failure } from "../http/failure.js";

/** The points on which OpenAI-compatible endpoints disagree. */
export interface Dialect {
  /** `always` also gives an empty one to a message that has none, as DeepSeek demands. */
  readonly reasoning: "always" | "when_present" | "never";
  /** Absent when the model's own cap is lower than ours. */
  readonly outputCapField?: "max_tokens" | "max_completion_tokens";
  readonly temperature: boolean;
  readonly streamOptions: boolean;
}

const UNSUPPORTED = /unsupported|not support|unknown|unrecognized|unexpected|extra|not (allowed|permitted)|deprecated/i;
const CAP_TOO_HIGH = /max_(completion_)?tokens\W* (is too large|must be less than)/;

export function initialDialect(model: string): Dialect {
  const reasoning = model.startsWith("deepseek-") ? "always" : "when_present";
  return { reasoning, outputCapField: "max_tokens", temperature: true, streamOptions: true };
}

/**
 * Returns a dialect without the field that the endpoint has just refused, if that is what happened. Nothing says in
 * advance what an endpoint takes, and a refused request is not billed. Each change is one-way, so they run out.
 */
export function adaptDialect(dialect: Dialect, { code, message }: Failure): Dialect | undefined {
  if (code !== "invalid_request" && code !== "context_overflow") return undefined;
  if (dialect.outputCapField && CAP_TOO_HIGH.test(message)) return { ...dialect, outputCapField: undefined };
  if (dialect.reasoning === "when_present" && /reasoning_content.*(passed back|missing)/.test(message)) {
    return { ...dialect, reasoning: "always" };
  }
  if (!UNSUPPORTED.test(message)) return undefined;
  if (dialect.outputCapField === "max_tokens" && message.includes("max_completion_tokens")) {
    return { ...dialect, outputCapField: "max_completion_tokens" };
  }
  if (dialect.reasoning !== "never" && message.includes("reasoning_content")) return { ...dialect, reasoning: "never" };
  if (dialect.streamOptions && message.includes("stream_options")) return { ...dialect, streamOptions: false };
  if (dialect.temperature && message.includes("temperature")) return { ...dialect, temperature: false };
  return undefined;
}
