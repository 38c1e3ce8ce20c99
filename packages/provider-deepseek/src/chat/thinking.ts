import type { AssistantMessage } from "@understudy/agent-loop";

const OPENED = /^\s*<(think|thinking)>/;
const CODE = /```[\s\S]*?```|`[^`\n]*`/g;
/** Prose that speaks of the tag sets it between spaces or quotes. A model ends its thinking with it, or with a line. */
const CLOSING_TAG = /(?<![ "'(])<\/think>|<\/think>(?=\r?\n|$)/;

/** Where the thinking at the start of a text begins and ends, and where the answer begins. */
function findThinking(text: string, toldApart: boolean): [number, number, number] | undefined {
  const opened = OPENED.exec(text);
  if (opened) {
    const closing = `</${opened[1]}>`;
    const end = text.indexOf(closing);
    return end < 0 ? [opened[0].length, text.length, text.length] : [opened[0].length, end, end + closing.length];
  }
  if (!text.includes("</think>")) return undefined;
  // DeepSeek's chat templates put the opening tag in the prompt, so the reply holds only the closing one.
  const end = text.replace(CODE, (code) => " ".repeat(code.length)).search(CLOSING_TAG);
  const before = text.slice(0, end);
  if (end < 0 || before.includes("<think>") || (toldApart && before.trim() !== "")) return undefined;
  return [0, end, end + "</think>".length];
}

/** An endpoint that runs without a reasoning parser leaves the model's thinking at the start of the text. */
export function separateThinking(message: AssistantMessage): AssistantMessage {
  const found = findThinking(message.text, Boolean(message.reasoning));
  if (!found) return message;
  const [start, end, answer] = found;
  const reasoning = message.reasoning || message.text.slice(start, end).trim();
  return { ...message, reasoning, text: message.text.slice(answer).trimStart() };
}
