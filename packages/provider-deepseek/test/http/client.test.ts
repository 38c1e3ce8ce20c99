import { expect, test, vi } from "vitest";
import { getBalance, listModels } from "../../src/index.js";
import { chat, connect, HELLO, KEY, listen, simulate } from "../fixtures.js";

test.each(["", "/", "/v1", "/v1/", "/v1/chat/completions"])(
  "a base URL ending in '%s' reaches each route",
  async (end) => {
    const simulator = await simulate({ script: [{ text: "Ok" }] });
    const client = connect(simulator.url + end);
    expect((await chat(client)()).ok).toBe(true);
    expect(await listModels(client)).toEqual({ ok: true, models: ["deepseek-flash", "deepseek-v4-pro"] });
    expect(await getBalance(client)).toEqual({
      ok: true,
      available: true,
      balances: [{ currency: "USD", total: "110.00" }],
    });
    expect(simulator.requests).toHaveLength(3);
  },
);

test.each([
  ["/api", "/api/v1/chat/completions"],
  ["/api/v1", "/api/chat/completions"],
  ["/api?version=2", "/api/v1/chat/completions?version=2"],
])("from %s the route %s is found once and remembered", async (base, route) => {
  const server = await listen(({ url }, response) =>
    url === route ? response.end(HELLO) : response.writeHead(404).end(),
  );
  const ask = chat(connect(server.url + base));
  expect([(await ask()).ok, (await ask()).ok]).toEqual([true, true]);
  expect(server.requests).toHaveLength(3);
});

test.each([
  ["", "not_found", 2],
  ['{"error":{"message":"model \\"x\\" not found, try pulling it first"}}', "unknown_model", 1],
])("a 404 saying '%s' is %s", async (body, code, attempts) => {
  const { url, requests } = await listen((_, response) => response.writeHead(404).end(body));
  expect((await chat(connect(url))()).code).toBe(code);
  expect(requests).toHaveLength(attempts);
});

test("whitespace around the key is dropped", async () => {
  const simulator = await simulate();
  expect((await listModels(connect(simulator.url, { apiKey: `\ufeff ${KEY}\r\n` }))).ok).toBe(true);
});

test.each(["sk-ab\r\ncdef", "sk-ab cdef", "sk-ab\u200bcdef", "sk-abключ", "sk-ab\0", " "])(
  "the key %j is refused before anything is sent",
  async (apiKey) => {
    const simulator = await simulate();
    const outcome = await chat(connect(simulator.url, { apiKey }))();
    expect(outcome).toMatchObject({ code: "invalid_settings", message: expect.stringMatching(/position 6|empty/) });
    expect(outcome.message).not.toContain("sk-ab");
    expect(simulator.connections).toBe(0);
  },
);

test.each(["127.0.0.1:9", "ftp://127.0.0.1", "http://me:secret@127.0.0.1:9"])(
  "the base URL %s is refused",
  async (url) => {
    const outcome = await listModels(connect(url));
    expect(outcome).toMatchObject({ code: "invalid_settings", message: expect.stringContaining("base URL") });
    expect(outcome.message).not.toContain("secret");
  },
);

test.each([KEY, `****${KEY.slice(-4)}`, `${KEY.slice(0, 11)}***${KEY.slice(-4)}`, `ending in ${KEY.slice(-4)}`])(
  "an error that echoes '%s' is masked",
  async (echo) => {
    const { url } = await listen((_, response) => response.writeHead(403).end(`Key ${echo} is\u001b[2J\nbarred`));
    const { message } = await listModels(connect(url));
    expect(message).toMatch(/\[REDACTED\] is \[2J barred/);
    expect(message).not.toMatch(/WXYZ|fake/);
  },
);

test("an error body without end is cut short", async () => {
  const { url } = await listen((_, response) => response.writeHead(400).write("no ".repeat(100_000)));
  const { code, message } = await chat(connect(url))();
  expect(code).toBe("invalid_request");
  expect(message.length).toBeLessThan(600);
});

test("a server that has gone is named", async () => {
  const { url, close } = await listen(() => {});
  await close();
  expect(await chat(connect(url))()).toMatchObject({
    code: "connection_failed",
    message: expect.stringContaining(url),
  });
});

test("a connection dropped while idle is replaced", async () => {
  const { url, server } = await listen((_, response) => response.end(HELLO));
  const ask = chat(connect(url));
  await ask();
  server.closeIdleConnections();
  expect((await ask()).ok).toBe(true);
});

test("closing ends the requests under way and refuses new ones", async () => {
  const simulator = await simulate({ script: [{ fault: "stall" }] });
  const client = connect(simulator.url);
  const outcome = chat(client)();
  await vi.waitUntil(() => simulator.requests.length, 30_000);
  await client.close();
  expect([(await outcome).code, (await chat(client)()).code]).toEqual(["aborted", "aborted"]);
});
