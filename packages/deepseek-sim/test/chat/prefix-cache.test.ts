import { expect, test } from "vitest";
import { simulate, tool, user } from "../fixtures.js";

const [A, B, C, D] = [..."ABCD"].map((letter) => letter.repeat(4096));

async function hits(...requests) {
  const { json } = await simulate({ script: () => ({ text: D }) });
  const counts = [];
  for (const fields of requests) {
    const { usage } = await json(fields);
    expect(usage.prompt_cache_hit_tokens + usage.prompt_cache_miss_tokens).toBe(usage.prompt_tokens);
    counts.push(usage.prompt_cache_hit_tokens);
  }
  return counts;
}

const saying = (text, fields = {}) => ({ messages: [user(text)], tools: [tool("a"), tool("b")], ...fields });

test("a stored prefix hits only when it is matched in full", async () => {
  expect(await hits(saying(A + B), saying(A + B + C))).toEqual([0, 2048]);
  expect(await hits(saying(A + B), saying(A + C), saying(A + D), saying(A + B + C))).toEqual([0, 0, 1024, 2048]);
});

test("a repeat leaves its last step uncached", async () => {
  expect(await hits(saying(A), saying(A))).toEqual([0, 896]);
});

test("the hit covers the previous reply", async () => {
  const messages = [user(A), { role: "assistant", content: D, reasoning_content: "" }, user(B)];
  expect(await hits(saying(A), saying(A, { messages }))).toEqual([0, 2048]);
});

test.each([
  { model: "deepseek-v4-pro" },
  { reasoning_effort: "low" },
  { tools: [tool("b"), tool("a")] },
  { tool_choice: "none" },
  { user_id: "someone" },
])("%j loses the cache", async (change) => {
  expect(await hits(saying(A), saying(A + B, change))).toEqual([0, 0]);
});

test("call ids and the layout of arguments do not matter", async () => {
  const history = (id, json) => ({
    messages: [
      { role: "assistant", tool_calls: [{ id, type: "function", function: { name: "a", arguments: json } }] },
      { role: "tool", tool_call_id: id, content: "" },
      user(A),
    ],
  });
  expect(await hits(history("x", '{"a":1}'), history("y", '{ "a": 1 }'))).toEqual([0, 896]);
});
