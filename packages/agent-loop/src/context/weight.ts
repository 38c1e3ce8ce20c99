import type { Message } from "../model.js";

const MESSAGE_FRAME = 4;
const CALL_FRAME = 10;

/** DeepSeek's rule of thumb: 0.3 token for an English character, 0.6 for a Chinese one, which takes three bytes. */
export const weighText = (text: string): number => 0.15 * (text.length + Buffer.byteLength(text));

function weighMessage(message: Message): number {
  const weight = MESSAGE_FRAME + weighText(message.text);
  if (message.role !== "assistant") return weight;
  const calls = message.calls.reduce((sum, call) => sum + CALL_FRAME + weighText(call.arguments), 0);
  return weight + weighText(message.reasoning ?? "") + calls;
}

/** Tokens by rule of thumb, before reported usage corrects them. */
export const weigh = (messages: readonly Message[]): number =>
  messages.reduce((sum, message) => sum + weighMessage(message), 0);
