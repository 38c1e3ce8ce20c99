import { failure } from "@understudy/base";
import type { Client } from "@understudy/provider-deepseek/web";
import type { WebReply } from "../reply.js";
import type { Answers } from "../upstream/answers.js";
import { Pause } from "./pause.js";
import type { Prompt } from "./prompts.js";

/** What one call has spent on the model. The cost is undefined once a request had no known price. */
export type Bill = { costUsd: number | undefined };

export type AssistModel = {
  name: string;
  /** A failure's message is one word for the cause. */
  ask<Value>(prompt: Prompt<Value>, bill: Bill, signal?: AbortSignal): Promise<WebReply<Value>>;
};

/** Replies are reused like pages. After a failure the model is left alone for a while. */
export function createAssistModel(client: Client, answers: Answers, name: string, timeoutSeconds: number): AssistModel {
  const pause = new Pause();
  const load = async () => {
    const { createShortAnswerer } = await import("@understudy/provider-deepseek/short-answer");
    return createShortAnswerer(client, { model: name, timeoutSeconds });
  };
  let loading: ReturnType<typeof load> | undefined;

  async function askAnew<Value>(prompt: Prompt<Value>, bill: Bill, signal: AbortSignal): Promise<WebReply<object>> {
    if (pause.cause) return failure("TOOL_ERROR", pause.cause);
    loading ??= load();
    const reply = await (await loading)(prompt, signal);
    bill.costUsd = bill.costUsd === undefined || reply.costUsd === undefined ? undefined : bill.costUsd + reply.costUsd;
    const value = reply.ok ? prompt.read(reply.text) : undefined;
    if (value !== undefined) {
      // A model that rewords in time may still be too slow to choose, so only a choice shows that it has recovered.
      if (prompt.isFinal) pause.reset();
      return { ok: true, value: { reply: value } };
    }
    const cause = reply.ok ? "unusable_reply" : reply.code;
    if (!signal.aborted) pause.start(cause);
    return failure("TOOL_ERROR", cause);
  }

  return {
    name,
    async ask<Value>(prompt: Prompt<Value>, bill: Bill, signal?: AbortSignal): Promise<WebReply<Value>> {
      const identity = [name, prompt.system, prompt.user];
      const ask = (shared: AbortSignal) => askAnew(prompt, bill, shared);
      const answer = await answers.get({ tool: "assist", identity, refresh: false, ask }, signal);
      return answer.ok ? { ok: true, value: (answer.value.reader.value as { reply: Value }).reply } : answer;
    },
  };
}
