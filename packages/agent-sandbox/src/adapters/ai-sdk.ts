import type { Tool } from "@understudy/agent-loop";
import { createCaller } from "./caller.js";
import { type ArgumentSchema, argumentSchema } from "./schema.js";

export interface AiSdkTool {
  description: string;
  inputSchema: ArgumentSchema;
  execute(input: unknown, options: { abortSignal?: AbortSignal }): Promise<string>;
}

/** The `tools` option of the Vercel AI SDK's `generateText` and `streamText`. */
export function toAiSdk(tools: readonly Tool[]): Record<string, AiSdkTool> {
  const { call } = createCaller();
  const adapt = (tool: Tool): AiSdkTool => ({
    description: tool.description,
    inputSchema: argumentSchema(tool),
    execute: async (input, { abortSignal }) => (await call(tool, input, abortSignal)).text,
  });
  return Object.fromEntries(tools.map((tool) => [tool.name, adapt(tool)]));
}
