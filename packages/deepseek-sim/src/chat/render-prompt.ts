import { effortOf, PRO } from "./models.js";
import { type ChatBody, type ChatMessage, textOf } from "./request-schema.js";

/** What the model would read. Tokens are counted and the cache is matched on this, never on the JSON. */
export function renderPrompt(body: ChatBody, model: string): string {
  const effort = effortOf(body);
  const tools = visibleTools(body);
  const keepsReasoning = effort !== "none" && tools.length > 0;
  const leads = (message: ChatMessage, index: number) => message.role === "system" && (index === 0 || model === PRO);
  return [
    effort === "none" ? "" : `<effort>${effort}`,
    ...body.messages.filter(leads).map(textOf),
    ...tools.map((tool) => `<tool>${JSON.stringify(tool.function)}`),
    body.response_format?.type === "json_object" ? "<format>json" : "",
    ...body.messages
      .filter((message, index) => !leads(message, index))
      .map((message) => renderMessage(message, keepsReasoning)),
  ].join("");
}

export function renderMessage(message: ChatMessage, keepsReasoning: boolean): string {
  const reasoning = keepsReasoning && message.role === "assistant" ? `${message.reasoning_content ?? ""}</think>` : "";
  let rendered = `<${message.role}>${reasoning}${textOf(message)}`;
  for (const call of message.tool_calls ?? []) {
    rendered += `<invoke>${call.function.name}${withoutLayout(call.function.arguments)}`;
  }
  return rendered;
}

function visibleTools({ tools, tool_choice }: ChatBody) {
  if (!tools || tool_choice === "none") return [];
  const named = typeof tool_choice === "object" ? tool_choice?.function.name : undefined;
  return named === undefined ? tools : tools.filter((tool) => tool.function.name === named);
}

function withoutLayout(json: string): string {
  try {
    return JSON.stringify(JSON.parse(json));
  } catch {
    return json;
  }
}
