import type { Outcome } from "@understudy/base";

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text as the model wrote it, which may be invalid or cut off. */
  arguments: string;
}

export interface AssistantMessage {
  role: "assistant";
  text: string;
  /** Goes back to the model unchanged, even when empty. */
  reasoning?: string;
  calls: ToolCall[];
}

export type Message =
  { role: "system" | "user"; text: string } | AssistantMessage | { role: "tool"; callId: string; text: string };

export interface ToolDefinition {
  name: string;
  description: string;
  /** JSON Schema of the arguments. */
  parameters: Record<string, unknown>;
}

/** What one attempt was billed for. */
export interface Usage {
  /** The model that the reply names, which decides the price. */
  model: string;
  promptTokens: number;
  completionTokens: number;
  cacheHitTokens: number;
  /** The endpoint reported no usage, so the counts come from the size of the text. */
  estimated?: boolean;
  /** Absent when the model has no known price. */
  costUsd?: number;
}

export interface ModelRequest {
  messages: readonly Message[];
  tools: readonly ToolDefinition[];
  signal: AbortSignal;
}

export interface ModelReply {
  message: AssistantMessage;
  /** The output cap ended the reply. */
  cutOff: boolean;
  /** The model wrote a call as text that could not be converted. That text is not in `message`. */
  garbledCall?: boolean;
}

/** The loop answers the failure `context_overflow` by compacting; any other ends it. */
export type ModelOutcome = Outcome<ModelReply> & {
  /** One entry for each attempt that reported its usage, failed attempts included. */
  usage: Usage[];
};

export interface Model {
  /** Retries are the model's own business. Never rejects for an expected failure, an abort included. */
  complete(request: ModelRequest): Promise<ModelOutcome>;
}
