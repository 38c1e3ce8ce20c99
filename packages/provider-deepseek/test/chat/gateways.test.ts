import { runLoop } from "@understudy/agent-loop";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { createChatModel } from "../../src/index.js";
import { chat, chunk, connect, DONE, frames, HELLO, KEY, listen } from "../fixtures.js";

// The wordings are those that each endpoint's source, documentation or users' reports show.
const openAi = (message, rest) => ({ error: { message, type: "invalid_request_error", ...rest } });
const siliconFlow = (message) => ({ code: 20015, message, data: null });
const oldVllm = (message) => ({ object: "error", message, type: "BadRequestError", param: null, code: 400 });
const openRouter = (raw, code = 400) => ({
  error: { message: "Provider returned error", code, metadata: { raw, provider_name: "Upstream" } },
});

/** How a refusal may reach us. */
const ROUTES = {
  directly: (body, response) => response.writeHead(400).end(JSON.stringify(body)),
  "under status 200": (body, response) => response.end(JSON.stringify(body)),
  "through OpenRouter": (body, response) =>
    response.writeHead(400).end(JSON.stringify(openRouter(JSON.stringify(body)))),
  "in OpenRouter's stream": (body, response) => response.end(frames(openRouter(body, 502))),
  "through LiteLLM": (body, response) => {
    const message = `litellm.APIError: ${"Trying fallback. ".repeat(30)}OpenAIException - ${JSON.stringify(body)}`;
    response.writeHead(500).end(JSON.stringify({ error: { message, type: null, param: null, code: "500" } }));
  },
};

const CAP_REFUSALS = {
  DeepSeek: (_cap, most) => openAi(`Invalid max_tokens value, the valid range of max_tokens is [1, ${most}]`),
  DashScope: (_cap, most) =>
    openAi(`<400> InternalError.Algo.InvalidParameter: Range of max_tokens should be [1, ${most}]`),
  Volcengine: (cap, most) =>
    openAi(
      `The parameter \`max_tokens\` specified in the request are not valid: integer above maximum value, expected a value <= ${most}, but got ${cap} instead. Request id: 0217726819022521e89`,
    ),
  OpenAI: (cap, most) =>
    openAi(`max_tokens is too large: ${cap}. This model supports at most ${most} completion tokens`),
  Bedrock: (_cap, most) => ({ error: `The maximum tokens you requested exceeds the model limit of ${most}.` }),
  SiliconFlow: (_cap, most) => siliconFlow(`max_tokens: Must be less than or equal to ${most}`),
  Zhipu: (_cap, most) => openAi(`max_tokens参数非法：限制数值范围[1,${most}]`),
  FastAPI: (cap, most) => ({
    error: {
      detail: [{ loc: ["body", "max_tokens"], msg: `Input should be less than or equal to ${most}`, input: cap }],
    },
  }),
  "an endpoint that gives no number": () => openAi("The value is out of range.", { param: "max_tokens" }),
};

/** These count the cap against the window. */
const SHARED_WINDOWS = {
  OpenRouter: (prompt, cap, size) =>
    openAi(
      `This endpoint's maximum context length is ${size} tokens. However, you requested about ${prompt + cap} tokens (${prompt} of text input, ${cap} in the output).`,
    ),
  SiliconFlow: (prompt, cap, size) =>
    siliconFlow(`max_total_tokens (${prompt + cap}) must be less than or equal to max_seq_len (${size})`),
  "vLLM 0.10": (prompt, cap, size) =>
    oldVllm(
      `'max_tokens' or 'max_completion_tokens' is too large: ${cap}. This model's maximum context length is ${size} tokens and your request has ${prompt} input tokens (${cap} > ${size} - ${prompt}).`,
    ),
  "vLLM 0.20": (_prompt, cap, size) =>
    openAi(
      `This model's maximum context length is ${size} tokens. However, you requested ${cap} output tokens and your prompt contains at least ${Math.max(size - cap + 1, 0)} input tokens, for a total of at least ${size + 1} tokens.`,
    ),
  SGLang: (prompt, cap, size) =>
    oldVllm(
      `Requested token count exceeds the model's maximum context length of ${size} tokens. You requested a total of ${prompt + cap} tokens: ${prompt} tokens from the input messages and ${cap} tokens for the completion.`,
    ),
};

const FULL_CONTEXTS = [
  siliconFlow("length of prompt_tokens (68957) must be less than max_seq_len (32768)."),
  oldVllm("The input (210000 tokens) is longer than the model's context length (200000 tokens)."),
  oldVllm("The decoder prompt (length 5000) is longer than the maximum model length of 4096."),
  oldVllm("Input prompt (35247 tokens) is too long and exceeds limit of 1000"),
  openAi("request (42947 tokens) exceeds the available context size (8192 tokens), try increasing it"),
  { error: "the input length exceeds the context length" },
  openAi("Range of input length should be [1, 129024]"),
  openAi("Input length 1048600 exceeds the maximum length 1048570"),
  openAi("The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)"),
  openAi("This model's maximum prompt length is 131072 but the request contains 537812 tokens"),
  openAi("Your request exceeded model token limit: 262144"),
  siliconFlow("number of input tokens (103120) has exceeded max_prompt_tokens (98304) limit."),
  { error: "Input validation error: `inputs` must have less than 4096 tokens. Given: 5213" },
  openAi("Input tokens exceed the configured limit of 272000 tokens."),
  openAi("Prompt tokens limit exceeded: 20412 > 8000"),
  openAi("The number of tokens in the request exceeds the model's limit of 32768."),
  openAi("Превышена максимальная длина контекста модели"),
  openAi("prompt 超长"),
  openAi("Request failed.", { code: "context_length_exceeded" }),
];

async function endpoint(refusal, route = ROUTES.directly, options = {}) {
  const { url, requests } = await listen(({ body, raw }, response) => {
    const refused = refusal(body, raw);
    if (refused) route(refused, response);
    else response.end(HELLO);
  });
  return { requests, ask: chat(connect(url), { model: "other", provider: { max_retries: 0 }, ...options }) };
}

describe.each(Object.entries(ROUTES))("a refusal that comes %s", (_, route) => {
  test.each(Object.entries(CAP_REFUSALS))("of the cap, by %s, lowers it for good", async (_name, refuse) => {
    const { ask, requests } = await endpoint(({ max_tokens }) => max_tokens > 8192 && refuse(max_tokens, 8192), route);
    expect((await ask()).ok).toBe(true);
    const before = requests.length;
    expect((await ask()).ok).toBe(true);
    expect(requests.slice(before).map(({ body }) => body.max_tokens)).toEqual([8192]);
  });

  test.each(FULL_CONTEXTS)("of a full context is recognised: %j", async (body) => {
    const { ask } = await endpoint(() => body, route);
    expect(await ask()).toMatchObject({
      code: "context_overflow",
      message: expect.stringContaining("max_context_tokens"),
    });
  });

  test.each(Object.entries(SHARED_WINDOWS))(
    "of the small window of %s does not end a long job",
    async (_name, refuse) => {
      const size = 32_768;
      let turns = 0;
      const { url, requests } = await listen(({ body, raw }, response) => {
        const prompt = Math.ceil(raw.length / 4);
        if (prompt + body.max_tokens > size) return route(refuse(prompt, body.max_tokens, size), response);
        const call = { index: 0, id: `c${++turns}`, function: { name: "Read", arguments: `{"page":${turns}}` } };
        response.end(turns > 20 ? HELLO : frames(chunk({ tool_calls: [call] }, "tool_calls")) + DONE);
      });
      const read = {
        name: "Read",
        description: "Reads.",
        inputSchema: z.object({ page: z.int() }),
        readOnly: true,
        describe: ({ page }) => String(page),
        execute: async () => ({ text: "word ".repeat(2400) }),
      };
      const model = createChatModel(connect(url), { model: "other" });
      const { conclusion } = await runLoop({ model, tools: [read], messages: [{ role: "user", text: "Go." }] });
      expect(conclusion).toEqual({ kind: "text", text: "Hello" });
      expect(requests.at(-1).body.max_tokens).toBeGreaterThan(size / 5);
      expect(requests.length - turns).toBeLessThan(8);
    },
  );
});

test("a cap that was lowered in vain is not kept", async () => {
  let full = true;
  const { ask, requests } = await endpoint(({ max_tokens }) => full && SHARED_WINDOWS.SGLang(2e6, max_tokens, 1e6));
  expect((await ask()).code).toBe("context_overflow");
  full = false;
  await ask();
  expect(requests.at(-1).body.max_tokens).toBe(65_536);
});

test.each([
  [9590, true],
  [367, false],
])("a balance that covers %i tokens of the cap goes on: %s", async (covered, ok) => {
  const message = (cap) =>
    `This request requires more credits, or fewer max_tokens. You requested up to ${cap} tokens, but can only afford ${covered}.`;
  const { ask } = await endpoint(
    ({ max_tokens }) => max_tokens > covered && { error: { code: 402, message: message(max_tokens) } },
    (body, response) => response.writeHead(402).end(JSON.stringify(body)),
  );
  expect(await ask()).toMatchObject(ok ? { ok } : { code: "insufficient_balance" });
});

test("an endpoint that takes no cap at all is sent none", async () => {
  const { ask } = await endpoint(({ max_tokens }) => max_tokens && openAi("Unknown parameter: max_tokens"));
  expect((await ask()).ok).toBe(true);
});

test.each([
  ["litellm.UnsupportedParamsError: openai does not support parameters: ['reasoning_effort']", [], undefined],
  ['"qwen" does not support thinking', [], undefined],
  ["body.reasoning_effort: Input should be 'low', 'medium' or 'high'", ["high"], "high"],
])("effort gives way after: %s", async (message, known, settled) => {
  const refusal = ({ reasoning_effort: level }) => level && !known.includes(level) && openAi(message);
  const { ask, requests } = await endpoint(refusal, ROUTES.directly, { effort: "max" });
  expect((await ask()).ok).toBe(true);
  expect(requests.at(-1).body.reasoning_effort).toBe(settled);
});

test.each([
  [400, openAi("max_tokens is wrong"), "invalid_request", /provider\.max_output_tokens/],
  [400, openAi("temperature must be above 0"), "invalid_request", /provider\.temperature/],
  [404, openAi("No endpoints found that support tool use."), "invalid_request", /needs tool calls.*`model`/],
  [
    400,
    oldVllm('"auto" tool choice requires --enable-auto-tool-choice'),
    "invalid_request",
    /--enable-auto.*needs tool calls/,
  ],
  [400, openAi("deepseek-flash is not a valid model ID"), "unknown_model", /Set `model`/],
  [400, openRouter(JSON.stringify(openAi("Content Exists Risk"))), "content_refused", /returned error: Content Exists/],
  [429, openRouter("The model is temporarily rate-limited upstream."), "rate_limited", /rate-limited upstream/],
  [429, openAi("Too many tokens, please wait."), "rate_limited", /Too many tokens/],
  [500, openAi("Input tokens per minute exceeded."), "server_error", /per minute/],
  [500, { error: "context deadline exceeded" }, "server_error", /deadline/],
  [400, [{ error: { message: "Bad schema" } }], "invalid_request", /\(HTTP 400: Bad schema\)/],
  [400, openRouter(JSON.stringify(openAi(`Bad key ${KEY}`))), "invalid_request", /Bad key \[REDACTED\]\)/],
])("%i %j is %s", async (status, body, code, message) => {
  const { ask } = await endpoint(
    () => body,
    (_body, response) => response.writeHead(status).end(JSON.stringify(body)),
  );
  expect(await ask()).toMatchObject({ code, message: expect.stringMatching(message) });
});

async function replyTo(chunks, options = {}) {
  const { url } = await listen((_, response) => response.end(frames(...chunks) + DONE));
  return chat(connect(url), { model: "other", ...options })();
}
const spelt = (text, finish = "stop") => [...[...text].map((content) => chunk({ content })), chunk({}, finish)];

test.each([
  ["<think>\nHm.\n</think>\n\nIt is 4.", "Hm.", "It is 4."],
  ["Hm.\n</think>\n\nIt is 4.", "Hm.", "It is 4."],
  ["Hm.</think>It is 4.", "Hm.", "It is 4."],
  ["</think>It is 4.", "", "It is 4."],
  ["<think>Hm.</think>", "Hm.", ""],
  ["\n<think>Hm, it is", "Hm, it is", ""],
  ["<think>Hm.</think>It strips `</think>`.", "Hm.", "It strips `</think>`."],
  ...[
    "It strips `</think>` from the text.",
    'It splits at "</think>", and at </think> alone.',
    "Replies look like <think>a</think> b.",
    "The fixture:\n```\nHm.\n</think>\n```",
  ].map((text) => [text, undefined, text]),
])("the content %j is the thinking %j and the answer %j", async (content, reasoning, text) => {
  expect((await replyTo(spelt(content))).message).toEqual({ role: "assistant", reasoning, text, calls: [] });
});

test("a call that the model only thought about is not run", async () => {
  const { message } = await replyTo(spelt('<think><invoke name="Read"></invoke></think>No need.'));
  expect([message.text, message.calls]).toEqual(["No need.", []]);
});

test("thinking is found beside an empty `reasoning_content`, and kept out of content parts", async () => {
  const content = [
    { type: "reasoning", text: "Hm." },
    { type: "text", text: "4" },
  ];
  const { message } = await replyTo([chunk({ reasoning_content: "", reasoning: "Hm." }), chunk({ content }, "stop")]);
  expect(message).toMatchObject({ reasoning: "Hm.", text: "4" });
});

test.each([
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>Read<｜tool▁sep｜>{"a":1}<｜tool▁call▁end｜><｜tool▁calls▁end｜>',
  '<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>Read\n```json\n{"a":1}\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>',
])("the markup of V3 becomes a call (%#)", async (markup) => {
  const { message } = await replyTo(spelt(`Reading.${markup}`));
  expect([message.text, message.calls[0].name, JSON.parse(message.calls[0].arguments)]).toEqual([
    "Reading.",
    "Read",
    { a: 1 },
  ]);
  expect((await replyTo(spelt(markup.slice(0, -40)))).garbledCall).toBe(true);
});

describe("usage", () => {
  const prices = { models: { mine: { cache_hit: 0, cache_miss: 1e6, output: 1e6 } } };
  const usageOf = async (model, usage, options) =>
    (await replyTo([{ ...chunk({ content: "x".repeat(100) }, "stop"), model, usage }], options)).usage[0];
  const tokens = { prompt_tokens: 10, completion_tokens: 2 };

  test.each([undefined, { prompt_tokens: 0, completion_tokens: 0 }])("%j is estimated, and priced", async (usage) => {
    const { promptTokens, costUsd, ...rest } = await usageOf("mine", usage, { prices });
    expect(rest).toEqual({ model: "mine", completionTokens: 30, cacheHitTokens: 0, estimated: true });
    expect(promptTokens).toBeGreaterThan(30);
    expect(costUsd).toBe(promptTokens + 30);
  });

  test("the endpoint's own figure prices a model that we do not know", async () => {
    expect((await usageOf("a/b", { ...tokens, cost: 0.25 })).costUsd).toBe(0.25);
    const cost_details = { upstream_inference_cost: 5 };
    expect((await usageOf("a/b", { ...tokens, cost: 0.25, is_byok: true, cost_details })).costUsd).toBe(5.25);
  });

  test("the user's price holds when the endpoint renames the model", async () => {
    expect((await usageOf("mine-20261214", { ...tokens, cost: 1 }, { model: "mine", prices })).costUsd).toBe(12);
  });
});
