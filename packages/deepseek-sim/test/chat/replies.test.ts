import { expect, test } from "vitest";
import { simulate } from "../fixtures.js";

const step = { reasoning: "Hm", text: "abc😀", calls: [{ name: "Read", arguments: { a: 1 } }] };

test("a stream has the service's deltas, with usage on the finishing chunk", async () => {
  const response = await (await simulate({ script: [step] })).chat({ stream: true, model: "deepseek-v4-flash" });
  const events = (await response.text()).split("\n\n");
  expect(events.splice(-2)).toEqual(["data: [DONE]", ""]);
  const chunks = events.map((event) => JSON.parse(event.slice("data: ".length)));
  const id = expect.stringMatching(/^call_00_\w{20}\d{4}$/);
  expect(chunks.map(({ choices }) => choices[0].delta)).toEqual([
    { role: "assistant", content: null, reasoning_content: "" },
    { content: null, reasoning_content: "Hm" },
    { content: "abc😀", reasoning_content: null },
    { tool_calls: [{ index: 0, id, type: "function", function: { name: "Read", arguments: "" } }] },
    { tool_calls: [{ index: 0, function: { arguments: '{"a"' } }] },
    { tool_calls: [{ index: 0, function: { arguments: ":1}" } }] },
    { content: "", reasoning_content: null },
  ]);
  expect(chunks.filter(({ usage }) => usage)).toMatchObject([
    { model: "deepseek-flash", choices: [{ finish_reason: "tool_calls" }], usage: { completion_tokens: 6 } },
  ]);
});

test("with thinking off there is no reasoning", async () => {
  const { choices, usage } = await (await simulate({ script: [step] })).json({ reasoning_effort: "none" });
  expect(Object.keys(choices[0].message)).toEqual(["role", "content", "tool_calls"]);
  expect(usage).not.toHaveProperty("completion_tokens_details");
});

test("`max_tokens` cuts the reasoning first and a call last", async () => {
  const { json } = await simulate({ script: () => step });
  expect((await json({ max_tokens: 1 })).choices).toMatchObject([
    { finish_reason: "length", message: { content: "" } },
  ]);
  expect((await json({ max_tokens: 5 })).choices[0].message.tool_calls[0].function.arguments).toBe('{"a"');
});

test("a rejected request uses no step, and the end of the script is a 400", async () => {
  const { simulator, json } = await simulate({ script: [{ text: "Only" }] });
  await json({ n: 2 });
  expect((await json()).choices[0].message.content).toBe("Only");
  expect((await json()).error.message).toContain("script ran out after 1 step");
  expect(simulator.requests.map(({ status }) => status)).toEqual([400, 200, 400]);
});

test("a misspelt fault is named", async () => {
  expect((await (await simulate({ script: [{ fault: "stal" }] })).json()).error.message).toContain("named stal;");
});

test("without kept bodies the script still sees them", async () => {
  const { simulator, json } = await simulate({ keepBodies: false, script: ({ body }) => ({ text: body.model }) });
  expect((await json()).choices[0].message.content).toBe("deepseek-flash");
  expect(simulator.requests).toMatchObject([{ body: undefined, bytes: 70, connection: 1 }]);
});
