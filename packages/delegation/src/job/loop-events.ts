import type { CallFacts, LoopEvent, Message } from "@understudy/agent-loop";
import { abbreviate } from "@understudy/base";
import type { JobEvent } from "../schema/events.js";

type Mask = (text: string) => string;

/** How progress and the ledger name each tool. */
const WORDING = new Map([
  ["Read", { verb: "reading", letter: "R" }],
  ["Glob", { verb: "listing", letter: "L" }],
  ["Grep", { verb: "searching for", letter: "G" }],
  ["Edit", { verb: "editing", letter: "E" }],
  ["Write", { verb: "writing", letter: "W" }],
  ["Delete", { verb: "deleting", letter: "D" }],
  ["Move", { verb: "moving", letter: "M" }],
  ["Run", { verb: "running", letter: "X" }],
  ["Finish", { verb: "finishing as", letter: "F" }],
]);

const wordCall = ({ name, subject }: CallFacts, style: "verb" | "letter") =>
  subject ? `${WORDING.get(name)?.[style] ?? name} ${subject}` : name;

export function maskMessage(message: Message, mask: Mask): Message {
  if (message.role !== "assistant") return { ...message, text: mask(message.text) };
  return {
    ...message,
    text: mask(message.text),
    reasoning: message.reasoning && mask(message.reasoning),
    calls: message.calls.map((call) => ({ ...call, arguments: mask(call.arguments) })),
  };
}

const OPENING = { lines: 3, lineChars: 160 };

function openingOf(text: string): string {
  const lines = text.split("\n");
  const shown = lines.slice(0, OPENING.lines).map((line) => abbreviate(line, OPENING.lineChars));
  return [...shown, ...(lines.length > shown.length ? [`… ${lines.length - shown.length} more`] : [])].join("\n");
}

function pathIn(data: unknown): string | undefined {
  return typeof data === "object" && data !== null && "path" in data ? String(data.path) : undefined;
}

/** A loop event in its stored form. */
export function toJobEvent(event: LoopEvent, mask: Mask): JobEvent {
  switch (event.type) {
    case "turn_started":
      return { type: "turn" };
    case "billed": {
      const { model, promptTokens, completionTokens, cacheHitTokens, costUsd, estimated } = event.usage;
      const tokens = { prompt: promptTokens, completion: completionTokens, cache_hit: cacheHitTokens };
      return { type: "billed", model, ...tokens, cost_usd: costUsd, estimated };
    }
    case "tool_started":
      return { type: "doing", action: mask(wordCall(event, "verb")), tool: event.name };
    case "tool_finished": {
      const { error, data } = event.result;
      const read = event.name === "Read" && !error ? pathIn(data) : undefined;
      return {
        type: "call",
        action: mask(wordCall(event, "letter")),
        error,
        read,
        words: mask(wordCall(event, "verb")),
        opening: openingOf(event.result.text),
      };
    }
    case "history_appended":
    case "history_compacted":
      return {
        type: event.type === "history_appended" ? "messages" : "compacted",
        // A follow-up brings the system prompt of its own mode. Tool results were masked when they were made.
        messages: event.messages
          .filter(({ role }) => role !== "system")
          .map((message) => (message.role === "tool" ? message : maskMessage(message, mask))),
      };
  }
}
