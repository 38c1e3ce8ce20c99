import type { ChatMessage } from "./request-schema.js";

const UNANSWERED =
  "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'";

/** The first fault in the shape of the conversation. */
export function checkMessages(messages: ChatMessage[]): string | undefined {
  if (messages.length === 0) return "Empty input messages";
  let resultsEnd = 0;
  for (const [index, message] of messages.entries()) {
    if (message.role === "tool" && index >= resultsEnd) {
      return "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'";
    }
    if (message.role !== "assistant") continue;
    if (!message.tool_calls) {
      if (message.content == null) return "Invalid assistant message: content or tool_calls must be set";
      continue;
    }
    const ids = message.tool_calls.map((call) => call.id);
    const problem = checkBatch(messages, index, ids);
    if (problem) return problem;
    resultsEnd = index + 1 + ids.length;
  }
  return undefined;
}

function checkBatch(messages: ChatMessage[], index: number, ids: string[]): string | undefined {
  if (ids.length === 0) {
    return `Invalid 'messages[${index}].tool_calls': empty array. Expected an array with minimum length 1, but got an empty array instead.`;
  }
  const duplicate = (id: string, at: number) => `Duplicate value for 'tool_call_id' of ${id} in message[${at}]`;
  const called = new Set<string>();
  for (const id of ids) {
    if (called.has(id)) return duplicate(id, index);
    called.add(id);
  }
  const answered = new Set<string>();
  for (let at = index + 1; at <= index + ids.length; at++) {
    const result = messages[at];
    if (result?.role !== "tool") return `${UNANSWERED}. (insufficient tool messages following tool_calls message)`;
    const id = result.tool_call_id ?? "";
    if (answered.has(id)) return duplicate(id, at);
    answered.add(id);
  }
  const unknown = [...answered].find((id) => !called.has(id));
  if (unknown === undefined) return undefined;
  return `${UNANSWERED}, The following tool_call_ids did not have response messages: ${unknown}`;
}

/** Applies with thinking on. A call id marked `ET_` says that the reasoning was empty, which excuses its absence. */
export function checkReasoning(messages: ChatMessage[], hasTools: boolean): string | undefined {
  const missing = messages
    .slice(messages.findLastIndex((message) => message.role === "user") + 1)
    .some(
      ({ role, reasoning_content, tool_calls }) =>
        role === "assistant" &&
        reasoning_content == null &&
        (hasTools || tool_calls) &&
        !tool_calls?.some((call) => call.id.includes("_ET_")),
    );
  return missing ? "The `reasoning_content` in the thinking mode must be passed back to the API." : undefined;
}
