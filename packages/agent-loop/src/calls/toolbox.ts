import { abbreviate, failure, parseJson } from "@understudy/base";
import type { ToolCall, ToolDefinition } from "../model.js";
import { repairArguments } from "../repair/arguments.js";
import { CUT_OFF, decodeArguments } from "../repair/decode.js";
import { resolveTool } from "../repair/tool-names.js";
import { toolDefinition } from "../schema/definition.js";
import type { Tool, ToolResult } from "../tool.js";
import { crashed, errorResult } from "./call-tool.js";

export type PreparedCall = {
  /** The call as history keeps it. Models copy their earlier calls, so this is the repaired form and valid JSON. */
  call: ToolCall;
  kind: "read" | "effect" | "finish";
} & ({ tool: Tool; input: unknown; subject: string; note?: string } | { rejection: ToolResult });

export interface Toolbox {
  definitions: readonly ToolDefinition[];
  prepare(call: ToolCall, cutOff: boolean): Promise<PreparedCall>;
  /** A call from history in one line. */
  describe(call: ToolCall): string;
}

export function createToolbox(tools: readonly Tool[], finish: Tool | undefined): Toolbox {
  const offered = finish ? [...tools, finish] : tools;
  const byName = new Map(offered.map((tool) => [tool.name, tool]));
  if (byName.size < offered.length) throw new Error("Each tool of a loop needs a name of its own.");
  const names = [...byName.keys()];

  async function prepare(given: ToolCall, cutOff: boolean): Promise<PreparedCall> {
    const decoded = cutOff ? CUT_OFF : await decodeArguments(given.arguments);
    const fields = decoded.ok ? decoded.fields : {};
    const resolved = resolveTool(given.name, fields, offered);
    const name = resolved?.tool.name ?? (given.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed");
    const replay = (kept: unknown): ToolCall => {
      const asWritten = decoded.ok && !decoded.mended && kept === fields;
      return { id: given.id, name, arguments: asWritten ? given.arguments : JSON.stringify(kept) };
    };
    if (!resolved) {
      const message = `Not run: there is no tool named ${name}. Use one of: ${names.join(", ")}.`;
      const rejection = errorResult(failure("unknown_tool", message));
      return { call: replay(fields), kind: "effect", rejection };
    }

    const { tool } = resolved;
    const kind = tool === finish ? "finish" : tool.readOnly ? "read" : "effect";
    const reject = (rejection: ToolResult) => ({ call: replay(fields), kind, rejection }) as const;
    if (!decoded.ok) return reject(errorResult(decoded));
    try {
      const repaired = repairArguments(tool, resolved.fields, kind === "effect");
      if (!repaired.ok) return reject(errorResult(repaired));
      const { input, note } = repaired;
      return { call: replay(repaired.fields), subject: tool.describe(input), kind, tool, input, note };
    } catch (error) {
      return reject(crashed(name, error));
    }
  }

  function describe(call: ToolCall): string {
    const tool = byName.get(call.name);
    try {
      if (tool) return `${call.name} ${tool.describe(tool.inputSchema.parse(parseJson(call.arguments)))}`;
    } catch {
      // A call that never was valid is shown as it was written.
    }
    return `${call.name} ${abbreviate(call.arguments, 80)}`;
  }

  return { definitions: offered.map(toolDefinition), prepare, describe };
}
