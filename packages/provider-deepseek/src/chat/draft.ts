import type { AssistantMessage, ToolCall } from "@understudy/agent-loop";
import { type Fields, isFields } from "@understudy/base";
import { fieldsOf, parseFields, stringOf } from "../http/json.js";

/** A reply in the making. Chunks are narrowed by hand, since there is one for every token. */
export class Draft {
  model = "";
  finishReason = "";
  usage?: Fields;
  error?: unknown;
  /** Grows with every token, and with nothing else. */
  progress = 0;
  #text = "";
  #reasoning?: string;
  readonly #calls: ToolCall[] = [];
  readonly #callsByIndex = new Map<unknown, ToolCall>();

  /** Takes a streamed chunk, or a whole reply from an endpoint that does not stream. */
  add(chunk: Fields): void {
    const choice = fieldsOf(Array.isArray(chunk.choices) ? chunk.choices[0] : undefined);
    const delta = fieldsOf(choice.delta ?? choice.message);
    this.model = stringOf(chunk.model) || this.model;
    this.finishReason = stringOf(choice.finish_reason) || this.finishReason;
    // Some endpoints send their error as the whole body, with no `error` field around it.
    const bare = !chunk.choices && (chunk.object === "error" || (chunk.code && (chunk.message || chunk.msg)));
    this.error ||= chunk.error || choice.error || (bare && chunk);
    if (isFields(chunk.usage)) this.usage = chunk.usage;
    this.#text += this.#token(textOf(delta.content) || delta.refusal);
    const reasoning = delta.reasoning_content || (delta.reasoning ?? delta.reasoning_content);
    if (typeof reasoning === "string") this.#reasoning = (this.#reasoning ?? "") + this.#token(reasoning);
    if (Array.isArray(delta.tool_calls)) for (const part of delta.tool_calls) this.#addToCall(fieldsOf(part));
  }

  /** The reply as the endpoint gave it. Ids may be missing or repeated. */
  message(): AssistantMessage {
    const reasoning = this.#reasoning === undefined ? {} : { reasoning: this.#reasoning };
    return { role: "assistant", text: this.#text, ...reasoning, calls: this.#calls };
  }

  #token(value: unknown): string {
    const text = stringOf(value);
    this.progress += text.length;
    return text;
  }

  #addToCall(part: Fields): void {
    const { name: givenName, arguments: given } = fieldsOf(part.function);
    const id = stringOf(part.id);
    const name = stringOf(givenName);
    const json = this.#token(isFields(given) ? JSON.stringify(given) : given);
    if (!id && !name && !json) return;
    const indexed = typeof part.index === "number";
    let call = indexed ? this.#callsByIndex.get(part.index) : this.#calls.findLast((known) => !id || known.id === id);
    if (!call || (name && startsAnother(call, { id, name, arguments: json }))) {
      call = { id: "", name: "", arguments: "" };
      this.#calls.push(call);
      this.#callsByIndex.set(part.index, call);
    }
    call.id ||= id;
    call.name ||= this.#token(name);
    call.arguments += json;
  }
}

/** Some endpoints give every call index 0 or no id, and others repeat the name in each piece of one call. */
function startsAnother(current: ToolCall, part: ToolCall): boolean {
  if (current.name === "") return false;
  if (current.name !== part.name || (current.id && part.id && current.id !== part.id)) return true;
  const opensArguments = part.arguments.startsWith("{") || (part.arguments === "" && !part.id);
  return opensArguments && current.arguments.trimEnd().endsWith("}") && parseFields(current.arguments) !== undefined;
}

function textOf(content: unknown): string {
  if (!Array.isArray(content)) return stringOf(content);
  const parts = content.map(fieldsOf).filter(({ type }) => !/thinking|reasoning/.test(stringOf(type)));
  return parts.map(({ text }) => stringOf(text)).join("");
}
