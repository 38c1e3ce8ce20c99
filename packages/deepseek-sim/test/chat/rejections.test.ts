import { expect, test } from "vitest";
import { simulate, tool, user } from "../fixtures.js";

const calling = (ids, extra = { reasoning_content: "" }) => ({
  role: "assistant",
  content: null,
  tool_calls: ids.map((id) => ({ id, type: "function", function: { name: "f", arguments: "{" } })),
  ...extra,
});
const result = (id) => ({ role: "tool", tool_call_id: id, content: "" });
const after = (...messages) => ({ messages: [user("Go"), ...messages] });

test.each([
  [after(user("\ud83d")), "as JSON: messages[1].content: unexpected end of hex escape"],
  [after(user("\ude00")), "lone leading surrogate in hex escape"],
  [{ model: "deepseek-v4.1-flash", messages: [] }, "but you passed deepseek-v4.1-flash."],
  [{ tools: [tool("")], messages: [] }, "'tools[0].function.name': empty string"],
  [{ tools: [tool("x".repeat(129))] }, "with length 129 instead"],
  [{ tools: [tool("a"), tool("a.b")] }, "'tools[1].function.name': string does not match pattern"],
  [{ messages: [], n: 2 }, "Empty input messages"],
  [after({ role: "assistant", reasoning_content: "Hm" }), "content or tool_calls must be set"],
  [after(calling([])), "'messages[1].tool_calls': empty array"],
  [after(calling(["a", "a"])), "of a in message[1]"],
  [after(calling(["a", "b"]), result("a"), result("a")), "of a in message[3]"],
  [after(calling(["a", "b"]), result("a"), user("Hurry"), result("b")), "insufficient tool messages"],
  [after(calling(["a"]), result("z")), "did not have response messages: z"],
  [after(calling(["a"], {}), result("a"), result("a")), "must be a response to a preceding message"],
  [{ ...after(calling(["a"], {}), result("a")), temperature: 9 }, "must be passed back"],
  [{ response_format: { type: "json_object" } }, "must contain the word 'json'"],
  [{ tools: [tool("a"), tool("a")] }, "must be unique"],
  [{ tools: [tool("a", { parameters: { type: "array" } })] }, `got 'type: "array"'`],
  [{ tools: [tool("a")], tool_choice: tool("b") }, "no function named 'b'"],
  [{ tools: [tool("a")], tool_choice: "required" }, "Thinking mode does not support"],
  [{ stop: Array(17).fill("x") }, "too long: 17"],
  [{ stream_options: {} }, "along with stream = true"],
  [{ tools: [tool("a", { strict: true }), tool("b")] }, "strict tool with non-strict"],
  [{ tools: [tool("a", { strict: true })], response_format: { type: "text" } }, "should not be used with tools"],
  [{ n: 2, temperature: 3 }, "Invalid n value"],
  [{ presence_penalty: 3 }, "presence_penalty is [-2, 2]"],
  [{ temperature: 3, top_p: 0 }, "temperature is [0, 2]"],
  [{ top_p: 0 }, "top_p is (0, 1.0]"],
  [{ max_tokens: 393_217 }, "[1, 393216]"],
  [{ max_tokens: 1000 }, "maximum context length is 1000 tokens"],
])("request %# is a 400", async (fields, message) => {
  const response = await (await simulate({ contextTokens: 1000 })).chat(fields);
  expect(response.status).toBe(400);
  expect((await response.json()).error.message).toContain(message);
});

test.each([
  [after({ role: "developer", content: "" }), "messages[1].role: unknown variant `developer`"],
  [after({ role: "tool", content: "" }), "messages[1]: missing field `tool_call_id`"],
  [{ model: undefined }, "missing field `model`"],
  [{ stream: "yes" }, "stream: invalid type"],
])("mistyped request %# is a 422", async (fields, message) => {
  const response = await (await simulate()).chat(fields);
  expect(response.status).toBe(422);
  expect((await response.json()).error.message).toContain(message);
});

test.each([
  after(calling(["a", "b"]), result("b"), result("a")),
  after(calling(["a"], {}), result("a"), user("More")),
  after(calling(["call_00_ET_a"], {}), result("call_00_ET_a")),
  { ...after(calling(["a"], {}), result("a")), thinking: { type: "disabled" } },
  { ...after(user([{ type: "text", text: "😀 \\ud83d" }])), store: false, max_completion_tokens: 1 },
  { tools: [tool("a")], tool_choice: "required", reasoning_effort: "none" },
])("request %# is accepted", async (fields) => {
  expect((await (await simulate()).chat(fields)).status).toBe(200);
});

test("a wrong key is echoed in part, and a missing one is refused in plain text", async () => {
  const { simulator, post } = await simulate();
  expect(await (await post("/chat/completions", {}, { authorization: "Bearer sk-1234" })).text()).toContain("****1234");
  expect(await (await fetch(`${simulator.url}/models`)).text()).toBe("Authentication Fails (governor)");
});
