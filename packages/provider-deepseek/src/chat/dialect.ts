import type { ApiFailure } from "../http/failure.js";
import type { Effort, ProviderOptions } from "../options.js";
import { lowerOutputCap } from "./output-cap.js";
import { OUTPUT_CAP } from "./refusal.js";

/** The points on which OpenAI-compatible endpoints disagree. What is absent is not sent. */
export interface Dialect {
  /** `always` also gives an empty one to a message that has none, as DeepSeek demands. */
  readonly reasoning: "always" | "when_present" | "never";
  readonly outputCapField?: "max_tokens" | "max_completion_tokens";
  readonly outputCap: number;
  readonly effort?: Effort;
  readonly temperature?: number;
  readonly streamOptions: boolean;
}

/** DeepSeek's own defaults. They are sent all the same, because other endpoints default to far less. */
const OUTPUT_CAPS: Record<Effort, number> = { none: 8192, low: 65_536, high: 65_536, max: 131_072 };
const UNSUPPORTED = /unsupported|not support|unknown|unrecognized|unexpected|extra|not (allowed|permitted)|deprecated/i;
const EFFORT = /reasoning[_ ](effort|value)|support thinking/i;

export function initialDialect(model: string, effort: Effort | undefined, provider: ProviderOptions): Dialect {
  return {
    reasoning: model.startsWith("deepseek-") ? "always" : "when_present",
    outputCapField: "max_tokens",
    outputCap: provider.max_output_tokens ?? OUTPUT_CAPS[effort ?? "high"],
    effort,
    temperature: provider.temperature,
    streamOptions: true,
  };
}

function withoutRefusedField(dialect: Dialect, complaint: string): Dialect | undefined {
  if (dialect.reasoning === "when_present" && /reasoning_content.*(passed back|missing)/.test(complaint)) {
    return { ...dialect, reasoning: "always" };
  }
  // Few endpoints know the level `max`.
  if (dialect.effort && EFFORT.test(complaint)) {
    return { ...dialect, effort: dialect.effort === "max" ? "high" : undefined };
  }
  if (!UNSUPPORTED.test(complaint)) return undefined;
  if (dialect.outputCapField === "max_tokens" && complaint.includes("max_completion_tokens")) {
    return { ...dialect, outputCapField: "max_completion_tokens" };
  }
  if (dialect.reasoning !== "never" && complaint.includes("reasoning_content")) {
    return { ...dialect, reasoning: "never" };
  }
  if (dialect.streamOptions && complaint.includes("stream_options")) return { ...dialect, streamOptions: false };
  const temperatureRefused = dialect.temperature !== undefined && complaint.includes("temperature");
  return temperatureRefused ? { ...dialect, temperature: undefined } : undefined;
}

/**
 * Returns a dialect without what the endpoint has just refused, if that is what happened. Nothing says in advance what
 * an endpoint takes, and a refused request is not billed. Each change is one-way, so they run out.
 */
export function adaptDialect(dialect: Dialect, refusal: ApiFailure, promptTokens: number): Dialect | undefined {
  const { code, complaint = "" } = refusal;
  const adapted = code === "invalid_request" ? withoutRefusedField(dialect, complaint) : undefined;
  if (adapted || !dialect.outputCapField) return adapted;
  const outputCap = lowerOutputCap(dialect.outputCap, refusal, promptTokens);
  if (outputCap) return { ...dialect, outputCap };
  // No value will do, so the endpoint's own default is the last resort.
  const hopeless = code === "invalid_request" && OUTPUT_CAP.test(complaint);
  return hopeless ? { ...dialect, outputCapField: undefined } : undefined;
}
