import type { Tool } from "@understudy/agent-loop";
import { createCaller } from "./caller.js";
import { type ArgumentSchema, argumentSchema } from "./schema.js";

/** The part of `McpServer`, from `@modelcontextprotocol/server`, that is used. */
export interface ToolRegistry {
  registerTool(
    name: string,
    config: { description: string; inputSchema: ArgumentSchema; annotations: { readOnlyHint: boolean } },
    handler: (
      input: unknown,
      context: { mcpReq: { signal: AbortSignal } },
    ) => Promise<{ content: { type: "text"; text: string }[]; isError: boolean }>,
  ): unknown;
}

export function registerTools(server: ToolRegistry, tools: readonly Tool[]): void {
  const { call } = createCaller();
  for (const tool of tools) {
    const { name, description, readOnly } = tool;
    const config = { description, inputSchema: argumentSchema(tool), annotations: { readOnlyHint: readOnly } };
    server.registerTool(name, config, async (input, { mcpReq }) => {
      const { text, error } = await call(tool, input, mcpReq.signal);
      return { content: [{ type: "text", text }], isError: error !== undefined };
    });
  }
}
