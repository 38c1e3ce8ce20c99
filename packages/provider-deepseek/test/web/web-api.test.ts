import { WEB_FAULTS } from "@understudy/deepseek-sim";
import { describe, expect, test } from "vitest";
import { createWebApi, MAX_BODY_BYTES } from "../../src/web.js";
import { connect, KEY, listen, simulate } from "../fixtures.js";

const PAGE = "https://docs.test/a";
const pages = { [PAGE]: { title: "A", content: "# Alpha." } };

async function setUp(web = {}, timeoutSeconds = 60) {
  const simulator = await simulate({ web: { pages, ...web } });
  return { simulator, api: createWebApi(connect(`${simulator.url}/v1/`), { timeoutSeconds }) };
}

const permanent = {
  unauthorized: { code: "unauthorized", status: 401 },
  unauthorized_plain: { code: "unauthorized", status: 401 },
  insufficient_balance: { code: "insufficient_balance", status: 402 },
  forbidden: { code: "forbidden", status: 403, message: expect.stringContaining("another source") },
  not_found: { code: "not_found", status: 404, message: expect.stringContaining("Try another URL") },
  missing_route: { code: "not_found", status: 404, message: expect.stringContaining("base URL") },
  payload_too_large: { code: "too_large", status: 413 },
  redirect: { code: "redirect_refused", status: 307 },
  empty_content: { code: "not_found" },
  endless_body: { code: "too_large", message: expect.stringContaining("64 MiB") },
};
const transient = [
  ...["rate_limited", "request_timeout", "server_error", "html_error", "overloaded", "gateway_timeout"],
  ...["html_page", "invalid_json", "wrong_shape", "connection_reset", "cut_stream"],
];
const silent = ["no_response", "stall"];

test("every web fault of the simulator is covered here", () => {
  const covered = [...Object.keys(permanent), ...transient, ...silent, "padded", "malformed_result"];
  expect(covered.toSorted()).toEqual(WEB_FAULTS.toSorted());
});

test.each(Object.entries(permanent))("%s fails at once", async (fault, failure) => {
  const { simulator, api } = await setUp({ faults: [fault] });
  const result = await api.fetch(PAGE);
  expect(result).toMatchObject({ ok: false, ...failure });
  expect(result.message).not.toContain(KEY.slice(-4));
  expect(simulator.requests).toHaveLength(1);
});

test.each(transient)("%s is retried", async (fault) => {
  const { simulator, api } = await setUp({ faults: [fault] });
  expect((await api.search({ query: "alpha" })).results).toMatchObject([{ url: PAGE, title: "A" }]);
  expect(simulator.requests).toHaveLength(2);
});

test.each(silent)("%s ends at the deadline", async (fault) => {
  const { api } = await setUp({ faults: [fault] }, 0.2);
  expect(await api.fetch(PAGE)).toMatchObject({ code: "timeout", message: expect.stringContaining("0.2 s") });
});

test("a page comes back as it was sent, padding or not", async () => {
  const { api } = await setUp({ faults: ["padded"] });
  expect(await api.fetch(PAGE)).toEqual({ ok: true, title: "A", content: "\\# Alpha\\." });
});

test("malformed results and fields do not fail a search", async () => {
  const search = [{ url: PAGE, title: null, summary: 5, date: "", rerank_score: "high" }];
  const { api } = await setUp({ search, faults: ["malformed_result"] });
  expect(await api.search({ query: "alpha" })).toMatchObject({
    malformed: 2,
    results: [{ url: PAGE, title: "", summary: "", date: null, rerank_score: null }],
  });
});

test("a fetch that keeps giving 500 is tried twice", async () => {
  const { simulator, api } = await setUp({ faults: () => "server_error" });
  expect(await api.fetch(PAGE)).toMatchObject({ status: 500, message: expect.stringContaining("host name") });
  expect(simulator.requests).toHaveLength(2);
});

test("429s that outlast the deadline are reported as such", async () => {
  const { api } = await setUp({ faults: () => "rate_limited" }, 2);
  expect(await api.search({ query: "alpha" })).toMatchObject({ code: "rate_limited", status: 429 });
});

test("a declared length over the limit is refused before the body", async () => {
  const headers = { "content-length": MAX_BODY_BYTES + 1 };
  const { url } = await listen((_, response) => response.writeHead(200, headers).flushHeaders());
  expect((await createWebApi(connect(url)).fetch(PAGE)).code).toBe("too_large");
});

test("a lone surrogate is mended and the service's own refusal is passed on", async () => {
  const { api } = await setUp();
  expect((await api.search({ query: "alpha \ud83d" })).ok).toBe(true);
  expect(await api.search({ query: "alpha", count: 51 })).toMatchObject({
    status: 400,
    message: expect.stringContaining("between 1 and 50"),
  });
});

describe("pacing", () => {
  test("the twenty-sixth fetch waits for the next second", async () => {
    const { simulator, api } = await setUp();
    const started = performance.now();
    const results = await Promise.all(Array.from({ length: 30 }, () => api.fetch(PAGE)));
    expect(results.every(({ ok }) => ok)).toBe(true);
    expect(simulator.requests[25].at - started).toBeGreaterThan(1000);
  });

  test("a burst gets through a lower limit than the documented one", async () => {
    const { api } = await setUp({ qps: 5 });
    const results = await Promise.all(Array.from({ length: 10 }, () => api.search({ query: "alpha" })));
    expect(results.filter(({ ok }) => ok)).toHaveLength(10);
  });

  test("cancelled calls are not sent and hold nobody up", async () => {
    const { simulator, api } = await setUp();
    const controllers = Array.from({ length: 2000 }, () => new AbortController());
    const cancelled = controllers.map(({ signal }) => api.fetch(PAGE, signal));
    for (const controller of controllers) controller.abort();
    expect(new Set((await Promise.all(cancelled)).map(({ code }) => code))).toEqual(new Set(["aborted"]));
    expect((await api.fetch(PAGE)).ok).toBe(true);
    expect(simulator.requests).toHaveLength(1);
  });
});
