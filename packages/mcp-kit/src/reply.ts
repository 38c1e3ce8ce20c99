import type { Reply } from "./tool.js";

/** With its envelope and escapes, an error stays under the smallest output cap that a server allows. */
const MAX_ERROR_JSON_CHARS = 900;

function bounded(message: string): string {
  let kept = [...message.slice(0, MAX_ERROR_JSON_CHARS + 1)];
  while (JSON.stringify(kept.join("")).length > MAX_ERROR_JSON_CHARS) kept = kept.slice(0, kept.length * 0.9);
  const text = kept.join("");
  return text === message ? text : `${text}…`;
}

/** Some hosts show their model only the text and others only the structure, so each form is complete. */
export function toCallResult(reply: Reply, mask: (text: string) => string) {
  const asText = (value: object) => [{ type: "text" as const, text: JSON.stringify(value) }];
  return reply.ok
    ? { content: asText(reply.value), structuredContent: { ...reply.value } }
    : { content: asText({ error: { code: reply.code, message: bounded(mask(reply.message)) } }), isError: true };
}
