import type { Message } from "../model.js";

const PREFIX = "[Notice] ";

/** Notices are user messages: some models move a later system message to the front, which forfeits the cache. */
export const noticeMessages = (texts: readonly string[]): Message[] =>
  texts.length === 0 ? [] : [{ role: "user", text: PREFIX + texts.join("\n") }];

export const isNotice = (message: Message): boolean => message.role === "user" && message.text.startsWith(PREFIX);

export function wordNotices(finishName: string | undefined) {
  const conclude = finishName === undefined ? "give your final answer" : `call ${finishName}`;
  return {
    textOnly: `You called no tool. Continue the work, or ${conclude} if it is done or you are blocked.`,
    garbledCall: "Your tool call arrived as text, so it was not run. Send it again as a real tool call.",
    cutOff: "Your reply was cut off at the output limit. Continue in smaller steps.",
    empty: `Your reply was empty. Continue the work, or ${conclude}.`,
    repeating: `You are repeating earlier calls and getting the same results. Try something else, or ${conclude}.`,
    nearEnd: (left: readonly string[]) =>
      `The budget is nearly spent. Left: ${left.join(", ")}. Do what matters most, and keep the last turn to ${conclude}.`,
    closing: (cause: string) =>
      `This is your last turn on this task (${cause}), and no more work will be run. Now ${conclude}: say what is done, what you learnt and what remains.`,
  };
}

export type Notices = ReturnType<typeof wordNotices>;
