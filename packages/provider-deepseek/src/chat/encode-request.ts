import type { Message, ModelRequest, ToolDefinition } from "@understudy/agent-loop";
import { toWellFormedJson } from "../http/json.js";
import type { Dialect } from "./dialect.js";

const COMMA = Buffer.from(",");
const TOOLS_START = Buffer.from('],"tools":[');
const END = Buffer.from("]}");

/** Encodes each message and tool once, so that a turn costs its new text and one copy of the rest. */
export function createEncoder(model: string, dialect: Dialect) {
  const settings = JSON.stringify({
    model,
    stream: true,
    stream_options: dialect.streamOptions ? { include_usage: true } : undefined,
    ...(dialect.outputCapField && {
      [dialect.outputCapField]: dialect.outputCap,
    }),
    temperature: dialect.temperature,
    // This field turns DeepSeek's thinking off as well, and other endpoints know it, unlike `thinking`.
    reasoning_effort: dialect.effort,
  });
  const start = Buffer.from(`${settings.slice(0, -1)},"messages":[`);
  const encodeMessages = createListEncoder((message: Message) => toWireMessage(message, dialect));
  const encodeTools = createListEncoder(({ name, description, parameters }: ToolDefinition) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  return ({ messages, tools }: ModelRequest): Buffer => {
    const toolParts = tools.length > 0 ? [TOOLS_START, ...encodeTools(tools)] : [];
    return Buffer.concat([start, ...encodeMessages(messages), ...toolParts, END]);
  };
}

function createListEncoder<Item extends object>(toWire: (item: Item) => object) {
  const encoded = new WeakMap<Item, Buffer>();
  return (items: readonly Item[]): Buffer[] => {
    const parts: Buffer[] = [];
    for (const item of items) {
      const bytes = encoded.get(item) ?? Buffer.from(toWellFormedJson(toWire(item)));
      encoded.set(item, bytes);
      if (parts.length > 0) parts.push(COMMA);
      parts.push(bytes);
    }
    return parts;
  };
}

function toWireMessage(message: Message, dialect: Dialect): object {
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.text };
  if (message.role !== "assistant") return { role: message.role, content: message.text };
  const reasoning = { always: message.reasoning ?? "", when_present: message.reasoning, never: undefined };
  const calls = message.calls.map(({ id, name, arguments: json }) => ({
    id,
    type: "function",
    function: { name, arguments: json },
  }));
  return {
    role: "assistant",
    content: message.text,
    reasoning_content: reasoning[dialect.reasoning],
    tool_calls: calls.length > 0 ? calls : undefined,
  };
}
