import { expect, test } from "vitest";
import { getBalance, listModels } from "../../src/index.js";
import { DEFAULT_MODEL } from "../../src/options.js";
import { chat } from "../fixtures.js";
import { contractClient } from "./target.js";

const provider = { retry_base_delay: 0.5, max_output_tokens: 2000 };
const user = (text) => ({ role: "user", text });

test("the default model is listed and the balance can be read", async () => {
  const client = await contractClient({});
  expect((await listModels(client)).models).toContain(DEFAULT_MODEL);
  expect(await getBalance(client)).toMatchObject({ ok: true, available: true });
});

test("a call made while thinking can be answered, and both turns are priced", async () => {
  const script = [{ calls: [{ name: "secret_number", arguments: {} }] }, { text: "It is 4172." }];
  const ask = chat(await contractClient({ script }), { provider, effort: "low" });
  const tools = [{ name: "secret_number", description: "Gives the secret number.", parameters: { type: "object" } }];
  const messages = [user("Call secret_number once, then tell me the number in plain digits.")];
  const first = await ask({ messages, tools });
  expect(first.message).toMatchObject({ reasoning: expect.any(String), calls: [{ name: "secret_number" }] });
  messages.push(first.message, { role: "tool", callId: first.message.calls[0].id, text: "4172" });
  const second = await ask({ messages, tools });
  expect(second.message.text).toContain("4172");
  for (const { usage } of [first, second]) expect(usage.at(-1).costUsd).toBeGreaterThan(0);
});

test("effort `none` turns thinking off, and the output cap cuts a reply", async () => {
  const client = await contractClient({ script: [{ reasoning: "Hm", text: "one two three ".repeat(50) }] });
  const ask = chat(client, { provider: { ...provider, max_output_tokens: 8 }, effort: "none" });
  const outcome = await ask({ messages: [user("Count from one to a hundred in words.")], tools: [] });
  expect(outcome).toMatchObject({ ok: true, cutOff: true, usage: [{ completionTokens: 8 }] });
  expect(outcome.message.reasoning).toBeUndefined();
});

test("an unknown model and a wrong key are told apart", async () => {
  expect((await chat(await contractClient({}), { provider, model: "no-such-model" })()).code).toBe("unknown_model");
  expect((await chat(await contractClient({}, { apiKey: "sk-not-a-key" }), { provider })()).code).toBe("unauthorized");
});
