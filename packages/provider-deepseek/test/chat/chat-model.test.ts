import { expect, test } from "vitest";
import { chat, connect, READ, scripted, simulate } from "../fixtures.js";

const readStep = { calls: [{ name: "Read", arguments: { file_path: "a.ts" } }] };

test("a long job uses one connection, returns reasoning unchanged and hits the cache", async () => {
  const thoughts = ["", " Look 😀\n", ""];
  const simulator = await simulate({ script: () => ({ ...readStep, reasoning: thoughts[turn % 3] }) });
  const ask = chat(connect(simulator.url));
  const messages = [{ role: "user", text: "Go." }];
  let turn = 0;
  let outcome;
  for (; turn < 30; turn++) {
    outcome = await ask({ messages });
    messages.push(outcome.message, { role: "tool", callId: outcome.message.calls[0].id, text: "line\n".repeat(400) });
  }
  const returned = simulator.requests.at(-1).body.messages.filter(({ role }) => role === "assistant");
  expect(returned.map((message) => message.reasoning_content)).toEqual(returned.map((_, at) => thoughts[at % 3]));
  expect(simulator.connections).toBe(1);
  expect(outcome.usage[0].cacheHitTokens / outcome.usage[0].promptTokens).toBeGreaterThan(0.9);
});

test("an error reply does not cost the connection", async () => {
  const { simulator, ask } = await scripted([{ fault: "overloaded" }, { fault: "error_in_stream" }, { text: "Ok" }]);
  expect((await ask()).ok).toBe(true);
  expect(simulator.connections).toBe(1);
});

test("parallel jobs do not queue behind each other", async () => {
  const waiting = [];
  const { ask } = await scripted(
    () =>
      new Promise((resolve) => {
        if (waiting.push(resolve) === 12) for (const release of waiting) release({ text: "Together" });
      }),
  );
  const outcomes = await Promise.all(Array.from({ length: 12 }, () => ask()));
  expect(outcomes.map(({ message }) => message.text)).toEqual(Array(12).fill("Together"));
});

test("lone surrogates are mended wherever they are, and missing reasoning is supplied", async () => {
  const { simulator, ask } = await scripted([{ text: "Ok" }]);
  const call = { id: "c1", name: "Read", arguments: '{"a":"\ud83d"}' };
  const messages = [
    { role: "user", text: "cut \ud83d" },
    { role: "assistant", text: "\ude00", calls: [call] },
    { role: "tool", callId: "c1", text: "\ude00 whole 😀" },
  ];
  expect((await ask({ messages, tools: [{ ...READ, description: "\ud83d" }] })).ok).toBe(true);
  expect(simulator.requests[0].body.messages[2].content).toBe("\ufffd whole 😀");
});

test("by default only fields that any endpoint knows are sent", async () => {
  const { simulator, ask } = await scripted([{ text: "Ok" }]);
  await ask({ tools: [] });
  expect(simulator.requests[0].body).toEqual({
    model: "deepseek-flash",
    stream: true,
    stream_options: { include_usage: true },
    max_tokens: 65_536,
    temperature: 0,
    messages: [{ role: "user", content: "Go." }],
  });
});

test.each(["none", "low", "high", "max"])("effort %s is passed on", async (effort) => {
  const { simulator, ask } = await scripted([{ reasoning: "Hm", text: "Ok" }], { effort });
  expect((await ask()).message.reasoning).toBe(effort === "none" ? undefined : "Hm");
  expect(simulator.requests[0].body.reasoning_effort).toBe(effort);
});

test("the model that the reply names decides the price", async () => {
  const prices = { models: { mine: { cache_hit: 0, cache_miss: 0, output: 1e6 } } };
  const { ask } = await scripted(
    ["mine", "unlisted"].map((model) => ({ text: "12345678", model })),
    { prices },
  );
  expect((await ask()).usage).toMatchObject([{ model: "mine", costUsd: 2 }]);
  expect((await ask()).usage[0]).not.toHaveProperty("costUsd");
});
