import { randomUUID } from "node:crypto";
import type { ModelReply, ToolCall, ToolDefinition } from "@understudy/agent-loop";
import { findLeak } from "./leaked-markup.js";
import { separateThinking } from "./thinking.js";

function withUniqueIds(calls: readonly (Omit<ToolCall, "id"> & { id?: string })[]): ToolCall[] {
  const taken = new Set([""]);
  return calls.map(({ id: given = "", ...call }) => {
    // Nine letters and digits is the one form of id that every endpoint takes back.
    const id = taken.has(given) ? randomUUID().replace("-", "").slice(0, 9) : given;
    taken.add(id);
    return { id, ...call };
  });
}

/** Moves thinking and calls that the endpoint left in the text, in the model's own markup, to where they belong. */
export function convertReply({ message: given, cutOff }: ModelReply, tools: readonly ToolDefinition[]): ModelReply {
  const message = separateThinking(given);
  const names = tools.map(({ name }) => name);
  const leak = message.calls.length === 0 && names.length > 0 ? findLeak(message.text, names) : undefined;
  const { text, calls } = leak ?? message;
  const garbled = leak?.calls.length === 0;
  return { message: { ...message, text, calls: withUniqueIds(calls) }, cutOff, ...(garbled && { garbledCall: true }) };
}
