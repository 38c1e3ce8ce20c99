import { type Failure, keepHead } from "@understudy/base";
import { repairArguments } from "../repair/arguments.js";
import { decodeArguments } from "../repair/decode.js";
import type { Tool, ToolContext, ToolResult } from "../tool.js";

export const errorResult = (problem: Failure): ToolResult<never> => ({
  text: problem.message,
  error: problem.code,
});

export function crashed(name: string, error: unknown): ToolResult<never> {
  const cause = error instanceof Error ? error.message : String(error);
  return { text: `${name} failed: ${keepHead(cause, 1000)}`, error: "tool_crashed" };
}

/** Runs a validated call. `note` tells the model what was repaired. */
export async function executeTool<Input, Data>(
  tool: Tool<Input, Data>,
  { input, note }: { input: Input; note?: string },
  context: ToolContext,
): Promise<ToolResult<Data>> {
  try {
    const result = await tool.execute(input, context);
    return note === undefined ? result : { ...result, text: `${result.text}\n[${note}]` };
  } catch (error) {
    return crashed(tool.name, error);
  }
}

/** Validates, repairs and runs one call, given as an object or as JSON text. A failure is a result with `error`. */
export async function callTool<Input, Data>(
  tool: Tool<Input, Data>,
  rawArguments: unknown,
  context: ToolContext = {},
): Promise<ToolResult<Data>> {
  const decoded = await decodeArguments(rawArguments);
  if (!decoded.ok) return errorResult(decoded);
  try {
    const repaired = repairArguments(tool, decoded.fields, !tool.readOnly);
    return repaired.ok ? executeTool(tool, repaired, context) : errorResult(repaired);
  } catch (error) {
    // A schema's refinements are the tool's own code.
    return crashed(tool.name, error);
  }
}
