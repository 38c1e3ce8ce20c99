import type { ToolCall, ToolDefinition } from "../model.js";
import { repairArguments } from "../repair/arguments.js";
import { CUT_OFF, decodeArguments } from "../repair/decode.js";
import { parseJson } from "../repair/fields.js";
import { resolveToolName } from "../repair/tool-names.js";
import { abbreviate } from "../text/cut.js";
import type { Tool, ToolResult } from "../tool.js";
import { crashed, errorResult } from "./call-tool.js";
import { toolDefinition } from "./definition.js";

export type PreparedCall = {
  /** The call as history keeps it. Models copy their earlier calls, so this is the repaired form and valid JSON. */
  call: ToolCall;
  action: string;
  kind: "read" | "effect" | "finish";
} & ({ tool: Tool; input: unknown; note?: string } | { rejection: ToolResult });

export interface Toolbox {
  definitions: readonly ToolDefinition[];
  prepare(call: ToolCall, cutOff: boolean): Promise<PreparedCall>;
  /** The ledger line of a call from history. */
  describe(call: ToolCall): string;
}

export function createToolbox(tools: readonly Tool[], finish: Tool | undefined): Toolbox {
  const offered = finish ? [...tools, finish] : tools;
  const entries = new Map(offered.map((tool) => [tool.name, { tool, definition: toolDefinition(tool) }]));
  if (entries.size < offered.length) throw new Error("Each tool of a loop needs a name of its own.");
  const names = [...entries.keys()];

  async function prepare(given: ToolCall, cutOff: boolean): Promise<PreparedCall> {
    const decoded = cutOff ? CUT_OFF : await decodeArguments(given.arguments);
    const fields = decoded.ok ? decoded.fields : {};
    const resolved = resolveToolName(given.name, fields, names);
    const entry = resolved && entries.get(resolved.name);
    const name = resolved?.name ?? (given.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed");
    const replay = (kept: unknown): ToolCall => {
      const asWritten = decoded.ok && !decoded.mended && kept === fields;
      return { id: given.id, name, arguments: asWritten ? given.arguments : JSON.stringify(kept) };
    };
    if (!entry) {
      const message = `Not run: there is no tool named ${name}. Use one of: ${names.join(", ")}.`;
      const rejection = errorResult({ code: "unknown_tool", message });
      return { call: replay(fields), action: name, kind: "effect", rejection };
    }

    const { tool, definition } = entry;
    const kind = tool === finish ? "finish" : tool.readOnly ? "read" : "effect";
    const reject = (rejection: ToolResult) => ({ call: replay(fields), action: name, kind, rejection }) as const;
    if (!decoded.ok) return reject(errorResult(decoded));
    try {
      const rules = { inputSchema: tool.inputSchema, readOnly: kind !== "effect" };
      const repaired = repairArguments(rules, definition.parameters, resolved.fields);
      if (!repaired.ok) return reject(errorResult(repaired));
      const { input, note } = repaired;
      return { call: replay(repaired.fields), action: tool.describe(input), kind, tool, input, note };
    } catch (error) {
      return reject(crashed(name, error));
    }
  }

  function describe(call: ToolCall): string {
    const tool = entries.get(call.name)?.tool;
    try {
      if (tool) return tool.describe(tool.inputSchema.parse(parseJson(call.arguments)));
    } catch {
      // A call that never was valid is shown as it was written.
    }
    return `${call.name} ${abbreviate(call.arguments, 80)}`;
  }

  return { definitions: [...entries.values()].map((entry) => entry.definition), prepare, describe };
}
