import { type Tool, type ToolDefinition, toolDefinition } from "@understudy/agent-loop";
import { createCaller } from "./caller.js";

export interface OpenAITool {
  type: "function";
  function: ToolDefinition & {
    /** Takes the arguments as the model wrote them. */
    function(input: string, runner?: { controller: AbortController }): Promise<string>;
  };
}

/** The `tools` option of the OpenAI SDK's `chat.completions.runTools`. */
export function toOpenAI(tools: readonly Tool[]): OpenAITool[] {
  const { call } = createCaller();
  return tools.map((tool) => ({
    type: "function",
    function: {
      ...toolDefinition(tool),
      function: async (input, runner) => (await call(tool, input, runner?.controller.signal)).text,
    },
  }));
}
