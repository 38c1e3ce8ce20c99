import { expect, test } from "vitest";
import { chat, chunk, connect, DONE, frames, HELLO, listen } from "../fixtures.js";

async function replyTo(body, provider = {}) {
  const { url } = await listen((_, response) => (typeof body === "string" ? response.end(body) : body(response)));
  return chat(connect(url), { model: "other", provider: { max_retries: 0, ...provider } })();
}

const part = (fields, name, json) => chunk({ tool_calls: [{ ...fields, function: { name, arguments: json } }] });
const whole = ['{"a":1}', '{"b":{}}'];

test.each(
  Object.entries({
    "no index": [part({ id: "x" }, "Read", '{"a"'), part({}, undefined, ":1}"), part({ id: "y" }, "Read", whole[1])],
    "no id": whole.map((json, index) => part({ index }, "Read", json)),
    neither: whole.map((json) => part({}, "Read", json)),
    "index 0 for all": whole.map((json, at) => part({ index: 0, id: `c${at}` }, "Read", json)),
    "one id for all": whole.map((json, index) => part({ index, id: "same" }, "Read", json)),
    "arguments as objects": whole.map((json, index) => part({ index }, "Read", JSON.parse(json))),
    "the name in every piece": [
      part({ index: 0, id: "x" }, "Read", whole[0]),
      ...['{"b":', "{}", "}", ""].map((piece) => part({ index: 1, id: "y" }, "Read", piece)),
    ],
    interleaving: [
      part({ index: 0, id: "x" }, "Read", '{"a"'),
      part({ index: 1, id: "y" }, "Read", '{"b"'),
      part({ index: 0, id: "" }, "", ":1}"),
      part({ index: 1, id: null }, null, ":{}}"),
    ],
  }),
)("calls streamed with %s", async (_, parts) => {
  const { calls } = (await replyTo(frames(...parts, chunk({}, "stop")) + DONE)).message;
  expect(calls).toEqual(whole.map((json) => ({ id: expect.stringMatching(/./), name: "Read", arguments: json })));
  expect(calls[0].id).not.toBe(calls[1].id);
});

test("usage comes from a trailing chunk under OpenAI's names", async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2, prompt_tokens_details: { cached_tokens: 4 } };
  const outcome = await replyTo(frames(chunk({ content: "Hi" }, "stop"), { choices: [], usage }) + DONE);
  expect(outcome.usage).toEqual([{ model: "other", promptTokens: 10, completionTokens: 2, cacheHitTokens: 4 }]);
});

test.each(
  Object.entries({
    "no [DONE]": frames(chunk({ content: "Hello" }, "stop")),
    "no finish reason": frames(chunk({ content: "Hello" })) + DONE,
    "no final blank line": frames(chunk({ content: "Hello" }, "stop")).trimEnd(),
    "CRLF line ends": HELLO.replaceAll("\n", "\r\n"),
    "ping events": `event: ping\ndata: ping\n\n${HELLO}`,
    "content parts": frames(chunk({ content: [{ type: "text", text: "Hello" }] }, "stop")),
    "a body left open": (response) => response.write(HELLO),
  }),
)("a stream with %s is read", async (_, body) => {
  expect((await replyTo(body)).message).toEqual({ role: "assistant", text: "Hello", calls: [] });
});

test("a reply that ignores `stream` is read", async () => {
  const content = "a\u2028: b";
  const json = JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] }, null, 2);
  expect((await replyTo(`: wait\n\n\n${json}`)).message.text).toBe(content);
});

test("a garbled chunk fails the reply, which would otherwise have a hole", async () => {
  expect(await replyTo(`data: {"choi\n\n${HELLO}`)).toMatchObject({ ok: false, code: "bad_response" });
});

test("an event without end is refused", async () => {
  const outcome = await replyTo((response) => response.write(`data: ${"x".repeat(17 * 2 ** 20)}`));
  expect(outcome).toMatchObject({ ok: false, code: "too_large" });
});

test("empty chunks are not tokens", async () => {
  const outcome = await replyTo(
    (response) => {
      const timer = setInterval(() => response.write(frames(chunk({ content: "" }))), 10);
      response.on("close", () => clearInterval(timer));
    },
    { timeout_seconds: 0.2 },
  );
  expect(outcome).toMatchObject({ code: "timeout", message: expect.stringContaining("No token") });
});

test("a gateway's status inside a stream decides the failure", async () => {
  expect((await replyTo(frames({ error: { code: 402, message: "No credit" } }))).code).toBe("insufficient_balance");
});

test.each([
  ['"max_tokens"', "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."],
  ['"temperature"', "Unsupported value: 'temperature' does not support 0 with this model."],
  ['"stream_options"', "body.stream_options: Extra inputs are not permitted"],
  ['"reasoning_content"', "'messages.1': property 'reasoning_content' is unsupported"],
])("%s is left out for good after: %s", async (field, message) => {
  const { url, requests } = await listen(({ raw }, response) =>
    raw.includes(field) ? response.writeHead(400).end(JSON.stringify({ error: { message } })) : response.end(HELLO),
  );
  const ask = chat(connect(url), { model: "other", provider: { max_retries: 0 } });
  const messages = [{ role: "assistant", text: "Hi", reasoning: "Hm", calls: [] }];
  expect([(await ask({ messages })).ok, (await ask({ messages })).ok]).toEqual([true, true]);
  expect(requests).toHaveLength(3);
});

test("an endpoint that names every field in its refusal is not asked for ever", async () => {
  const message = "unsupported: max_completion_tokens reasoning_content stream_options temperature";
  const { url, requests } = await listen((_, response) => response.writeHead(400).end(message));
  expect((await chat(connect(url))()).code).toBe("invalid_request");
  expect(requests.length).toBeLessThan(15);
});

test("another model gets `reasoning_content` only when it asks for it", async () => {
  const { url, requests } = await listen(({ raw }, response) =>
    raw.includes("reasoning_content")
      ? response.end(HELLO)
      : response.writeHead(400).end("The `reasoning_content` in the thinking mode must be passed back to the API."),
  );
  const messages = [{ role: "assistant", text: "Hi", calls: [] }];
  expect((await chat(connect(url), { model: "alias" })({ messages })).ok).toBe(true);
  expect(requests.map(({ body }) => body.messages[0].reasoning_content)).toEqual([undefined, ""]);
});
