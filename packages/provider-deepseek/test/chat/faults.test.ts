import { CHAT_FAULTS } from "@understudy/deepseek-sim";
import { describe, expect, test, vi } from "vitest";
import { chat, connect, KEY, listen, scripted } from "../fixtures.js";

const permanent = {
  unauthorized: ["unauthorized", /key was rejected.*Check/],
  unauthorized_plain: ["unauthorized", /key was rejected.*Check/],
  insufficient_balance: ["insufficient_balance", /Top it up/],
  unprocessable: ["invalid_request", /422.*unknown variant/],
  redirect: ["redirect_refused", /set the base URL/],
  content_risk: ["content_refused", /reword/],
  content_filter: ["content_refused", /Reword/],
  context_overflow: ["context_overflow", /maximum context length/],
  payload_too_large: ["context_overflow", /413 Request Entity Too Large/],
  unknown_model: ["unknown_model", /deepseek-v4-pro.*Set `model`/],
};

const transient = {
  rate_limited: ["rate_limited", /concurrency/],
  request_timeout: ["timeout", /408/],
  server_error: ["server_error", /500/],
  overloaded: ["server_error", /too busy/],
  html_error: ["server_error", /HTTP 502: 502 Bad Gateway\)/],
  gateway_timeout: ["server_error", /504/],
  html_page: ["bad_response", /base URL/],
  connection_reset: ["connection_failed", /Check the network/],
  cut_stream: ["connection_failed", /broke during the reply/],
  unfinished_stream: ["connection_failed", /before its end/],
  queue_timeout: ["server_error", /900-second/],
  error_in_stream: ["server_error", /Internal Server Error/],
  insufficient_system_resource: ["server_error", /insufficient_system_resource/],
  aborted: ["server_error", /broke off/],
};

const silent = ["no_response", "endless_keep_alives", "stall"];

test("every fault of the simulator is covered here", () => {
  const covered = [...Object.keys({ ...permanent, ...transient }), ...silent, "empty_reply", "length", "leaked_markup"];
  expect(covered.toSorted()).toEqual(CHAT_FAULTS.toSorted());
});

test.each(Object.entries(permanent))("%s fails at once and says what to do", async (fault, [code, message]) => {
  const { simulator, ask } = await scripted([{ fault }, { text: "unreached" }]);
  const outcome = await ask();
  expect(outcome).toMatchObject({ ok: false, code, message: expect.stringMatching(message) });
  expect(outcome.message).not.toContain(KEY.slice(-4));
  expect(simulator.requests).toHaveLength(1);
});

describe.each(Object.entries(transient))("%s", (fault, [code, message]) => {
  test("is retried, and nothing of the failed reply remains", async () => {
    const { ask } = await scripted([{ fault }, { text: "Fine." }]);
    expect((await ask()).message).toEqual({ role: "assistant", text: "Fine.", reasoning: "", calls: [] });
  });

  test("is reported once the retries are spent", async () => {
    const { simulator, ask } = await scripted(() => ({ fault }), { provider: { max_retries: 2 } });
    const outcome = await ask();
    expect(outcome).toMatchObject({ ok: false, code, message: expect.stringMatching(message) });
    expect(outcome.message).toContain("3 attempts");
    expect(simulator.requests).toHaveLength(3);
  });
});

describe.each(silent)("%s", (fault) => {
  test("times out and is retried", async () => {
    const { ask } = await scripted(() => ({ fault }), { provider: { timeout_seconds: 0.15, max_retries: 1 } });
    expect(await ask()).toMatchObject({
      code: "timeout",
      message: expect.stringMatching(/timeout_seconds.*2 attempts/),
    });
  });

  test("is interrupted by the signal", async () => {
    const { simulator, ask } = await scripted([{ fault }]);
    const controller = new AbortController();
    const outcome = ask({ signal: controller.signal });
    await vi.waitUntil(() => simulator.requests.length, 30_000);
    controller.abort();
    expect(await outcome).toMatchObject({ ok: false, code: "aborted" });
  });
});

test("a reply may take longer than the timeout while tokens keep coming", async () => {
  const text = "word".repeat(60);
  const { ask } = await scripted([{ text, chunkDelayMs: 50 }], { provider: { timeout_seconds: 2, max_retries: 0 } });
  expect((await ask()).message.text).toBe(text);
});

test("an empty reply is retried, then handed over once, then a failure", async () => {
  const { simulator, ask } = await scripted(() => ({ fault: "empty_reply" }), { provider: { max_retries: 1 } });
  const first = await ask();
  expect(first).toMatchObject({ ok: true, message: { text: "", calls: [] } });
  expect(first.usage).toHaveLength(2);
  const messages = [{ role: "user", text: "Go." }, first.message, { role: "user", text: "Go on." }];
  expect(await ask({ messages })).toMatchObject({ ok: false, code: "empty_reply" });
  expect(simulator.requests.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
});

test("a reply ended by the cap is marked, and leaked markup is no answer", async () => {
  const { ask } = await scripted([{ fault: "length" }, { fault: "leaked_markup" }]);
  expect(await ask()).toMatchObject({ ok: true, cutOff: true });
  expect(await ask()).toMatchObject({ ok: true, cutOff: false, message: { text: "" } });
});

test("the usage of failed attempts is counted where it is reported", async () => {
  const faults = ["error_in_stream", "server_error", "aborted"].map((fault) => ({ fault }));
  const { simulator, ask } = await scripted([...faults, { text: "Fine." }]);
  const { usage } = await ask();
  const billed = simulator.requests.flatMap((request) => request.usage?.completion_tokens ?? []);
  expect(billed).toHaveLength(3);
  expect(usage.map(({ completionTokens }) => completionTokens)).toEqual(billed);
  expect(usage.every(({ costUsd }) => costUsd > 0)).toBe(true);
});

test("Retry-After is waited for", async () => {
  const { simulator, ask } = await scripted([{ fault: "rate_limited", retryAfterSeconds: 1 }, { text: "Fine." }]);
  expect((await ask()).ok).toBe(true);
  expect(simulator.requests[1].at - simulator.requests[0].at).toBeGreaterThan(990);
});

test.each([() => "3600", () => new Date(Date.now() + 3_600_000).toUTCString()])(
  "a Retry-After of an hour is reported instead",
  async (header) => {
    const { url, requests } = await listen((_, response) => response.writeHead(429, { "retry-after": header() }).end());
    expect((await chat(connect(url))()).message).toMatch(/wait of 3[56]\d\d s/);
    expect(requests).toHaveLength(1);
  },
);

test.each([
  [{ retryAfterSeconds: 100 }, {}],
  [{}, { retry_base_delay: 1000, retry_max_delay: 1000 }],
])("the signal ends a wait between attempts", async (step, provider) => {
  const { simulator, ask } = await scripted([{ fault: "overloaded", ...step }], { provider });
  expect(await ask({ signal: AbortSignal.timeout(300) })).toMatchObject({ ok: false, code: "aborted" });
  expect(simulator.requests.length).toBeLessThan(2);
});

test("nothing is sent on a signal that has already aborted", async () => {
  const { simulator, ask } = await scripted([{ text: "unreached" }]);
  expect(await ask({ signal: AbortSignal.abort() })).toMatchObject({ code: "aborted", usage: [] });
  expect(simulator.connections).toBe(0);
});
