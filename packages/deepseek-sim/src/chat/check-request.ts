import { checkMessages, checkReasoning } from "./check-messages.js";
import { effortOf, MAX_OUTPUT_TOKENS } from "./models.js";
import { type ChatBody, textOf } from "./request-schema.js";

type Functions = NonNullable<ChatBody["tools"]>[number]["function"][];

/** The message of the first 400 that the service would give, in the order of its checks. */
export function checkRequest(body: ChatBody): string | undefined {
  const functions = (body.tools ?? []).map((tool) => tool.function);
  const thinking = effortOf(body) !== "none";
  return (
    checkToolNames(functions) ??
    checkMessages(body.messages) ??
    (thinking ? checkReasoning(body.messages, functions.length > 0) : undefined) ??
    checkJsonMode(body) ??
    checkTools(functions) ??
    checkToolChoice(body, functions, thinking) ??
    checkCombinations(body, functions) ??
    checkRanges(body)
  );
}

function checkToolNames(functions: Functions): string | undefined {
  for (const [index, { name }] of functions.entries()) {
    const field = `Invalid 'tools[${index}].function.name'`;
    if (name === "") {
      return `${field}: empty string. Expected a string with minimum length 1, but got an empty string instead.`;
    }
    if (name.length > 128) {
      return `${field}: string too long. Expected a string with maximum length 128, but got a string with length ${name.length} instead.`;
    }
    if (!/^[a-zA-Z0-9_-]+$/.test(name)) {
      return `${field}: string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'.`;
    }
  }
  return undefined;
}

function checkJsonMode({ response_format, messages }: ChatBody): string | undefined {
  if (response_format?.type !== "json_object") return undefined;
  if (messages.some((message) => /json/i.test(textOf(message)))) return undefined;
  return "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'.";
}

function checkTools(functions: Functions): string | undefined {
  if (new Set(functions.map(({ name }) => name)).size < functions.length) return "Tool names must be unique.";
  const bad = functions.find(({ parameters }) => parameters && parameters.type !== "object");
  if (!bad) return undefined;
  const type = JSON.stringify(bad.parameters?.type ?? null);
  return `Invalid schema for function '${bad.name}': schema must be a JSON Schema of 'type: "object"', got 'type: ${type}'.`;
}

function checkToolChoice({ tool_choice }: ChatBody, functions: Functions, thinking: boolean): string | undefined {
  const named = typeof tool_choice === "object" ? tool_choice?.function.name : undefined;
  if (named !== undefined && !functions.some(({ name }) => name === named)) {
    return `Invalid value for 'tool_call': no function named '${named}' was specified in the 'tools' parameter.`;
  }
  const forced = named !== undefined || tool_choice === "required";
  return forced && thinking ? "Thinking mode does not support this tool_choice" : undefined;
}

function checkCombinations(body: ChatBody, functions: Functions): string | undefined {
  if (Array.isArray(body.stop) && body.stop.length > 16) return `Stop string array too long: ${body.stop.length}`;
  if (body.stream_options && !body.stream) return "stream_options should be set along with stream = true";
  if (!functions.some(({ strict }) => strict)) return undefined;
  if (!functions.every(({ strict }) => strict)) {
    return "Cannot use strict tool with non-strict tool in the same request";
  }
  return body.response_format ? "response_format should not be used with tools" : undefined;
}

function checkRanges(body: ChatBody): string | undefined {
  if ((body.n ?? 1) !== 1) return "Invalid n value (currently only n = 1 is supported)";
  const ranges = [
    ["frequency_penalty", -2, 2, "[-2, 2]"],
    ["presence_penalty", -2, 2, "[-2, 2]"],
    ["temperature", 0, 2, "[0, 2]"],
    ["top_p", Number.MIN_VALUE, 1, "(0, 1.0]"],
    ["max_tokens", 1, MAX_OUTPUT_TOKENS, `[1, ${MAX_OUTPUT_TOKENS}]`],
  ] as const;
  for (const [field, least, most, range] of ranges) {
    const value = body[field] ?? least;
    if (value < least || value > most) return `Invalid ${field} value, the valid range of ${field} is ${range}`;
  }
  return undefined;
}

export function contextOverflowMessage(limit: number, prompt: number, completion: number): string {
  return `This model's maximum context length is ${limit} tokens. However, you requested ${prompt + completion} tokens (${prompt} in the messages, ${completion} in the completion). Please reduce the length of the messages or completion.`;
}
